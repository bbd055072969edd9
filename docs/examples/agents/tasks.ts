import { setTimeout } from 'node:timers/promises';
import { defineAgents } from 'skua/agents';

export interface Facts {
  [page: `seen:${string}`]: true;
  words: number;
}

interface Crawler {
  todo: string[];
  fetched: number;
}

/** Stands in for `fetch`: a site of 100 pages that link to each other. */
async function download(page: string) {
  await setTimeout(1);
  const number = Number(page.slice(1));
  return { words: 10 + number, links: [1, 7, 31].map((jump) => `/${(number + jump) % 100}`) };
}

/** Each step fetches one page, and hands every link that nobody has seen to one of the crawlers. */
export const crawl = defineAgents<Crawler, string, Facts>(async (agent) => {
  const { board, state } = agent;
  state.todo.push(...agent.messages);
  const page = state.todo.pop();
  if (page === undefined) return 'wait';

  const { words, links } = await agent.tool(download, page);
  state.fetched++;
  board.add('words', words);
  for (const link of links) {
    if (!board.compareAndSet(`seen:${link}`, undefined, true)) continue;
    agent.send(Math.floor(Math.random() * agent.count), link);
  }
  return 'next';
});

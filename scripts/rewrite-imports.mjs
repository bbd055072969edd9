import { parseAst } from 'rolldown/parseAst';
import { Visitor } from 'rolldown/utils';

/**
 * Turns named imports from Node into calls of `$require`. `more` is given a function that replaces a range of the
 * code, and returns further visitors.
 */
export function rewriteImports(code, more = () => ({})) {
  const edits = [];
  const replace = (...edit) => edits.push(edit);
  new Visitor({
    ImportDeclaration({ start, end, specifiers, source }) {
      if (!source.value.startsWith('node:')) return;
      const names = specifiers.map(({ imported, local }) => `${imported.name}: ${local.name}`);
      replace(start, end, `const { ${names.join(', ')} } = $require(${source.raw});`);
    },
    ...more(replace),
  }).visit(parseAst(code));
  return edits.reduceRight((text, [start, end, next]) => text.slice(0, start) + next + text.slice(end), code);
}

/**
 * To import one of its own modules, Node builds a facade that reads every export. `getBuiltinModule`, which came in
 * Node 20.16, skips that, and saves a pool's start about a millisecond.
 */
export function withoutFacades(code) {
  const rewritten = rewriteImports(code);
  if (rewritten === code) return code;
  return `import { createRequire as $createRequire } from "node:module";
const $require = process.getBuiltinModule ?? $createRequire(process.execPath);
${rewritten}`;
}

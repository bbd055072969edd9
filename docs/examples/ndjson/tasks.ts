import { createHmac } from 'node:crypto';

/** Replaces the named fields of one record with keyed hashes. Parsing is most of the work, so it happens here. */
export function pseudonymise(line: string, fields: readonly string[], key: string): string {
  if (line.trim() === '') return '';
  const record: Record<string, unknown> = JSON.parse(line);
  for (const field of fields) {
    if (!Object.hasOwn(record, field)) continue;
    record[field] = createHmac('sha256', key).update(JSON.stringify(record[field])).digest('hex');
  }
  return `${JSON.stringify(record)}\n`;
}

/** A check's Markdown page, for a terminal: links become their text, and each table row a short paragraph. */
export function pageText(markdown: string): string {
  return markdown
    .replace(/\[([^\]\n]+)\]\([^)\n]+\)/g, '$1')
    .replace(/^#+ /gm, '')
    .replace(/(?:^\|.*\n)+/gm, (table) => {
      const [heads = [], , ...rows] = table.trimEnd().split('\n').map(cellsOf);
      return rows.map((row) => rowText(heads, row)).join('');
    });
}

function cellsOf(line: string): string[] {
  return line
    .split(/(?<!\\)\|/)
    .slice(1, -1)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
}

function rowText(heads: readonly string[], [first, second, ...rest]: readonly string[]): string {
  const more = rest.map((cell, index) => (cell ? `      ${heads[index + 2]}: ${cell}\n` : ''));
  return `  - ${first}: ${second}\n${more.join('')}`;
}

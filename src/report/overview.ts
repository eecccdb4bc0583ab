import { type Evidence, place } from '../model/evidence.ts';
import type { NodeOverview, ServiceOverview } from '../model/overview.ts';
import { printable, shellQuote } from '../model/text.ts';

const WIDEST_COLUMN = 64;

export function overviewText({ host, kubelet, runtime }: NodeOverview): string {
  const lines = [
    `host ${host.name}: layout ${host.layout}, stage ${host.stage}`,
    ...[kubelet, runtime].flatMap((one) => (one ? ['', ...serviceLines(one)] : [])),
  ];
  return `${lines.map(printable).join('\n')}\n`;
}

function serviceLines({ unit, files, program, version, args, path, settings, gaps }: ServiceOverview): string[] {
  return [
    version ? `${unit}, version ${version}` : unit,
    ...section('unit files', files),
    ...section('command line', [
      ...(program ? [program] : []),
      ...withSources(args.map(({ value, source }) => [shellQuote(value), source])),
    ]),
    ...section('PATH', withSources(path ? [[path.value.join(':'), path.source]] : [])),
    ...section(
      'settings',
      withSources(
        Object.entries(settings).map(([key, { value, source }]) => [`${key} = ${JSON.stringify(value)}`, source]),
      ),
    ),
    ...section('not known', gaps),
  ];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [`  ${title}`, ...lines.map((line) => `    ${line}`)];
}

function withSources(rows: readonly [text: string, source: Evidence | undefined][]): string[] {
  const width = Math.min(
    rows.reduce((widest, [text]) => Math.max(widest, text.length), 0),
    WIDEST_COLUMN,
  );
  return rows.map(([text, source]) => `${text.padEnd(width)}  ${source ? place(source) : '(default)'}`);
}

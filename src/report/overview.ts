import { type Evidence, place, type Sourced } from '../model/evidence.ts';
import type { ClusterOverview, NodeOverview, ServiceOverview } from '../model/overview.ts';
import { listed, printable, shellQuote } from '../model/text.ts';

const WIDEST_COLUMN = 64;

export function overviewText({ host, cluster, kubelet, runtime }: NodeOverview): string {
  const lines = [
    `host ${host.name}: layout ${host.layout}, stage ${host.stage}`,
    ...clusterLines(cluster),
    ...[kubelet, runtime].flatMap((one) => (one ? ['', ...serviceLines(one)] : [])),
  ];
  return `${lines.map(printable).join('\n')}\n`;
}

function clusterLines({ nodeName, apiServer, cni, certificates, gaps }: ClusterOverview): string[] {
  const named = (one: Sourced<string> | undefined): string[] =>
    one ? [one.source ? `${one.value}  ${place(one.source)}` : one.value] : [];
  const dated = certificates.map(({ use, path, subject, notBefore, notAfter, validity }): [string, Evidence] => [
    `${use.padEnd(13)} ${notBefore.slice(0, 10)} to ${notAfter.slice(0, 10)}${validity === 'valid' ? '' : ` (${validity})`}  ${subject}`,
    { path },
  ]);
  return [
    ...section('node name', named(nodeName)),
    ...section('API server', named(apiServer)),
    ...section('CNI file', cni ? [`${cni.path}: network ${cni.network}, with ${listed(cni.plugins)}`] : []),
    ...section('certificates', withSources(dated)),
    ...section('not known', gaps),
  ];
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
        Object.entries(settings)
          .filter(([, { unset }]) => !unset)
          .map(([key, { value, source }]) => [`${key} = ${JSON.stringify(value)}`, source]),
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

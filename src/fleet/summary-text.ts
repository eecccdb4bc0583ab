import { place } from '../model/evidence.ts';
import { STATUSES, type Status, worstFirst } from '../model/finding.ts';
import { changesText } from '../model/report.ts';
import { clipped, counted, listed, printable } from '../model/text.ts';
import { groupedBy } from './grouped.ts';
import type { Cause, Summary } from './summary.ts';

/** How the report's own text is coloured and laid out, so that the two look alike. */
export interface Typesetter {
  paint(status: Status, text: string): string;
  field(label: string, text: string | undefined): string[];
}

const MOST_HOSTS = 20;

function hostList(hosts: readonly string[]): string {
  const more = hosts.length - MOST_HOSTS;
  return hosts.slice(0, MOST_HOSTS).join(', ') + (more > 0 ? `, and ${more} more (--format json lists all)` : '');
}

export function summaryText(summary: Summary, { paint, field }: Typesetter): string {
  const headline = (status: Status, tag: string, hosts: readonly string[], text: string): string[] => [
    `${paint(status, printable(tag))} ${counted(hosts.length, 'host')}: ${printable(text)}`,
    ...field('hosts', hostList(hosts)),
  ];
  const details = ({ hosts, example: { evidence, fix } }: Cause): string[] => {
    const where =
      evidence[0] && `${place(evidence[0])}${evidence[0].text ? `: ${clipped(evidence[0].text, 240)}` : ''}`;
    const whose = hosts.length > 1 ? `(on ${hosts[0]}) ` : '';
    return [...field('at', where && whose + where), ...field('fix', fix && whose + fix)];
  };
  const problems = [
    ...summary.causes.map((cause) => ({
      status: cause.status,
      lines: [
        ...headline(
          cause.status,
          `${cause.status}[${cause.check}]`,
          cause.hosts,
          cause.summary + (cause.atUpgrade ? ' (new with the upgrade)' : ''),
        ),
        ...details(cause),
      ],
    })),
    ...summary.duplicates.map(({ status, hosts, summary: text, message, fix }) => ({
      status,
      lines: [...headline(status, `${status}[fleet]`, hosts, text), ...field('what', message), ...field('fix', fix)],
    })),
  ].sort(worstFirst);
  const withoutRoot = groupedBy(
    summary.hosts.filter((host) => host.withoutRoot !== undefined),
    (host) => host.withoutRoot ?? '',
  ).map((group) =>
    headline(
      'unknown',
      'without root',
      group.map(({ host }) => host),
      group[0].withoutRoot ?? '',
    ),
  );
  const others = summary.unchecked.slice(MOST_HOSTS).map(({ host }) => host);
  const unchecked = [
    ...summary.unchecked.slice(0, MOST_HOSTS).map(({ host, reason }) => `${host}: ${reason}`),
    ...(others.length > 0 ? [`either: ${hostList(others)}`] : []),
  ].map((text) => `${paint('fail', 'not checked')} ${printable(text)}`);
  const setAside = (summary.setAside ?? []).map(({ hosts, summary: text, fix }) => [
    ...headline('pass', 'set aside on', hosts, text),
    ...field('note', fix),
  ]);
  const blocks = [
    ...problems.map(({ lines }) => lines),
    ...setAside,
    ...withoutRoot,
    unchecked,
    closing(summary, { paint, field }),
  ];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}

function closing(
  { verdict, hosts, unchecked, duplicates, wouldHold }: Summary,
  { paint, field }: Typesetter,
): string[] {
  const named = (status: Status): string[] => hosts.filter((host) => host.verdict === status).map(({ host }) => host);
  const counts = [
    ...STATUSES.map((status) => `${named(status).length} ${status}`),
    `${unchecked.length} not checked`,
    counted(duplicates.length, 'duplicate'),
  ];
  const total = counted(hosts.length + unchecked.length, 'host');
  const isWhatIf = hosts.some(({ upgrade }) => upgrade);
  const lines = [
    `${paint(verdict, verdict.toUpperCase())} ${total}${isWhatIf ? ', after the upgrade' : ''}: ${counts.filter((count) => !count.startsWith('0')).join(', ')}`,
    ...field('pass', hostList(named('pass'))),
  ];
  if (hosts.length === 0) return lines;
  if (isWhatIf) return [...lines, ...upgradeLines(hosts)];
  if (wouldHold.length === 0)
    return [...lines, 'In enforce mode the gate would hold none of the hosts checked, now or at their next boot.'];
  return [
    ...lines,
    `In enforce mode the gate would hold ${counted(wouldHold.length, 'host')}:`,
    ...groupedBy(wouldHold, ({ checks, holdsAt }) => [holdsAt, ...checks].join()).map((group) =>
      printable(
        `  for ${listed(group[0].checks)}${group[0].holdsAt === 'next-boot' ? ', at the next boot' : ''}: ${hostList(group.map(({ host }) => host))}`,
      ),
    ),
  ];
}

function upgradeLines(hosts: Summary['hosts']): string[] {
  const changesOn = ({ upgrade }: Summary['hosts'][number]): string =>
    upgrade ? `Upgrade of ${changesText(upgrade)}` : 'No upgrade, or none from a known version';
  return groupedBy(hosts, changesOn).map((group) =>
    printable(`${changesOn(group[0])}: ${hostList(group.map(({ host }) => host))}`),
  );
}

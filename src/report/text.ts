import { type Evidence, place } from '../model/evidence.ts';
import { type Finding, STATUSES, type Status, worstFirst } from '../model/finding.ts';
import type { CheckResult, HostIdentity, Report, VersionChange } from '../model/report.ts';
import { changesText, deploymentLines } from '../model/report.ts';
import { clipped, listed, printable } from '../model/text.ts';

export interface Presentation {
  colour: boolean;
  /** Prose is wrapped to this many columns. Without it, as in a pipe, each field is one line. */
  width?: number;
  /** Of the checks that found no problem: `all`, which is the default; `folded` into a count beside problems; `none`. */
  passes?: 'all' | 'folded' | 'none';
}

const COLOURS: Readonly<Record<Status, string>> = { fail: '1;31', warn: '1;33', unknown: '35', pass: '32', skip: '2' };
const LABEL_WIDTH = 13;
const MOST_PLACES = 8;
const MOST_IDS = 8;

const STAGES: Readonly<Record<string, string>> = {
  'no-kubelet': 'no kubelet is installed',
  unmodelled: 'its kubelet is not one that the agent models',
  'not-joined': 'installed, and not yet joined to a cluster',
  joining: 'joining its cluster',
  standalone: 'a kubelet without a cluster',
  bootstrap: 'the bootstrap host',
  planned: 'a cluster that is yet to be installed, seen from this machine',
};

/** The report's colours and labelled prose, for other text that should look like it. */
export function typesetter({ colour, width }: Presentation): {
  paint(status: Status, text: string): string;
  field(label: string, text: string | undefined): string[];
} {
  return {
    paint: (status, text) => (colour ? `\x1b[${COLOURS[status]}m${text}\x1b[0m` : text),
    field: (label, text) => field(label, text ? wrapped(printable(text), width && width - LABEL_WIDTH, 0) : []),
  };
}

export function textReport(report: Report, presentation: Presentation = { colour: false }): string {
  const { paint } = typesetter(presentation);
  const headline = (status: Status, id: string, summary: string): string =>
    `${paint(status, `${status}[${printable(id)}]`)}: ${printable(summary)}`;

  const { closingCommands = [] } = report;
  const problems = report.checks
    .flatMap(({ id, findings }) => findings.map((finding) => ({ id, ...finding })))
    .filter(({ status }) => status === 'fail' || status === 'warn')
    .sort(worstFirst)
    .map((finding) => ({ ...finding, commands: finding.commands?.filter((one) => !closingCommands.includes(one)) }))
    .map((finding) => [headline(finding.status, finding.id, finding.summary), ...details(finding, presentation.width)]);
  const lastSteps =
    closingCommands.length > 0
      ? ['Then, once, for the fixes above:', ...field('run', closingCommands.map(printable))]
      : [];
  const having = (status: Status): CheckResult[] => report.checks.filter((check) => check.status === status);
  const brief = (check: CheckResult): string[] => [
    headline(check.status, check.id, check.summary),
    ...notes(check, presentation.width),
  ];
  const shared = (status: Status, checks: readonly CheckResult[]): string[] => {
    const who = checks.length > MOST_IDS ? `${checks.length} checks` : checks.map(({ id }) => id).join(', ');
    return wrapped(printable(`${status}: ${checks[0]?.summary}: ${who}`), presentation.width, 6).map((line) =>
      paint(status, line),
    );
  };
  const unknowns = bySummary(having('unknown')).flatMap((checks) =>
    checks.length > 1 ? shared('unknown', checks) : checks.flatMap(brief),
  );
  const skips = bySummary(having('skip')).flatMap((checks) => shared('skip', checks));
  const { passes = 'all' } = presentation;
  const hides = passes === 'none' || (passes === 'folded' && problems.length > 0);
  const folded = `${having('pass').length} checks pass, and ${having('skip').length} are skipped. --all lists them.`;
  const rest = hides
    ? passes === 'folded'
      ? [paint('pass', folded)]
      : []
    : [...having('pass').flatMap(brief), ...skips];
  const blocks = [...problems, lastSteps, [...unknowns, ...rest], closing(report, paint)];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}

function details(finding: Finding, width?: number): string[] {
  const {
    summary,
    message,
    evidence,
    observed,
    expected,
    fix,
    alternatives = [],
    commands = [],
    manualCommands = [],
  } = finding;
  const places = evidence.slice(0, MOST_PLACES).map(placeText);
  if (evidence.length > MOST_PLACES) places.push(`and ${evidence.length - MOST_PLACES} more`);
  const { field: prose } = typesetter({ colour: false, width });
  return [
    ...prose('what', message === summary ? undefined : message),
    ...field('at', places),
    ...prose('observed', observed),
    ...prose('expected', expected),
    ...prose('fix', fix),
    ...prose('caution', finding.caution),
    // Never wrapped, so that they can be pasted.
    ...field('run', commands.map(printable)),
    ...field(
      'by hand',
      manualCommands.map((command) => `# ${printable(command)}`),
    ),
    ...alternatives.flatMap((alternative) => prose('or', alternative)),
    ...prose('permanent', finding.permanent),
    ...prose('cause', finding.cause),
  ];
}

/** A pass or an unknown is one line, unless it has advice, such as what a healthy bootstrap waits for. */
function notes({ status, findings }: CheckResult, width?: number): string[] {
  return findings
    .filter((finding) => finding.status === status && finding.fix && !finding.atUpgrade)
    .flatMap((finding) => details(finding, width));
}

function placeText(evidence: Evidence): string {
  return printable(evidence.text ? `${place(evidence)}: ${clipped(evidence.text, 240)}` : place(evidence));
}

function field(label: string, lines: readonly string[]): string[] {
  return lines.map((line, index) => (index === 0 ? `  ${label}:` : '').padEnd(LABEL_WIDTH) + line);
}

function wrapped(text: string, width: number | undefined, indent: number): string[] {
  if (!width) return [text];
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(last === undefined ? word : ' '.repeat(indent) + word);
  }
  return lines;
}

function bySummary(checks: readonly CheckResult[]): CheckResult[][] {
  const groups = new Map<string, CheckResult[]>();
  for (const check of checks) groups.set(check.summary, [...(groups.get(check.summary) ?? []), check]);
  return [...groups.values()];
}

function closing(
  { verdict, host, checks, upgrade, gate }: Report,
  paint: (status: Status, text: string) => string,
): string[] {
  const counts = STATUSES.map((status) => `${checks.filter((check) => check.status === status).length} ${status}`);
  const about = [host.layout, STAGES[host.stage] ?? host.stage].filter((word) => word !== 'none' && word !== 'unknown');
  const who = printable(about.length > 0 ? `${host.name} (${about.join(', ')})` : host.name);
  const lines = [
    `${paint(verdict, verdict.toUpperCase())} ${who}${upgrade ? ', after the upgrade' : ''}: ${counts.filter((count) => !count.startsWith('0')).join(', ')}`,
    ...deploymentLines(host.deployment),
    ...(upgrade ? upgradeLines(upgrade, checks) : []),
    ...nowAndNext(host, checks),
  ];
  if (verdict === 'fail' && gate && !upgrade && host.stage !== 'no-kubelet') {
    lines.push(
      gate.wouldHold
        ? `In enforce mode the gate holds the kubelet${gate.holdsAt === 'next-boot' ? ' at the next boot' : ''}, for ${printable(listed(gate.holdingChecks))}.`
        : host.unguardedUnit
          ? `The gate guards only kubelet.service, and cannot hold ${printable(host.unguardedUnit)}.`
          : 'The gate lets the kubelet start, also in enforce mode.',
    );
  }
  return lines;
}

function upgradeLines(changes: readonly VersionChange[], checks: readonly CheckResult[]): string[] {
  const findings = checks.flatMap(({ id, findings }) => findings.map((finding) => ({ id, ...finding })));
  const failing = (atUpgrade: Finding['atUpgrade']): string =>
    listed([
      ...new Set(findings.filter((one) => one.status === 'fail' && one.atUpgrade === atUpgrade).map(({ id }) => id)),
    ]);
  const [broken, already] = [failing('new'), failing(undefined)];
  const outcome = broken ? `would break this node: see ${broken}` : 'brings no failure that the agent can see';
  const setAside = findings.filter(({ atUpgrade }) => atUpgrade === 'set-aside');
  return [
    `The upgrade of ${changesText(changes)} ${outcome}.`,
    ...(already ? [`Failing already, without the upgrade: ${already}.`] : []),
    ...new Set(setAside.map(({ summary }) => `Set aside: ${summary}.`)),
    ...new Set(setAside.flatMap(({ fix }) => fix ?? [])),
  ].map(printable);
}

/** Findings are about the next start, which can go otherwise than the last. */
function nowAndNext({ kubelet, stage }: HostIdentity, checks: readonly CheckResult[]): string[] {
  const failed = checks.filter(({ status }) => status === 'fail');
  // A plugin's failure has this effect by default, which is no prediction.
  const foreseen = failed
    .filter(({ plugin }) => !plugin)
    .flatMap(({ findings }) => findings.filter(({ atUpgrade }) => !atUpgrade));
  if (kubelet === 'running' && foreseen.some(({ status, effect }) => status === 'fail' && effect === 'kubelet')) {
    return ['The kubelet is running, but will fail at its next start. Fix this before a restart or a reboot.'];
  }
  // Until its installer has run, a kubelet fails as a matter of course.
  return kubelet === 'failing' && stage !== 'not-joined' && failed.length === 0
    ? ['The kubelet last failed, but no check does. If you have fixed the cause, reload systemd and restart it.']
    : [];
}

import { type Finding, type Status, worstFirst } from './finding.ts';
import { redactAll } from './redact.ts';
import { listed, printable } from './text.ts';

export const REPORT_FORMAT_VERSION = 1;

export interface CheckResult {
  id: string;
  status: Status;
  summary: string;
  findings: Finding[];
  plugin?: boolean;
}

/** What the kubelet is doing now. Findings are about its next start. */
export type KubeletActivity = 'running' | 'failing' | 'stopped';

const CHOICES = {
  named: 'which --root names',
  default: 'which boots by default',
  only: 'the only one',
  newest: 'the newest. Mount the boot partition too, to get the one that boots by default',
};

/** The deployment through which a mounted OSTree disk is seen. */
export interface ChosenDeployment {
  /** As the booted host spells it. */
  path: string;
  chosenAs: keyof typeof CHOICES;
}

export function deploymentLines(deployment: ChosenDeployment | undefined): string[] {
  if (!deployment) return [];
  return [printable(`The disk is seen through the deployment ${deployment.path}, ${CHOICES[deployment.chosenAs]}.`)];
}

export interface HostIdentity {
  name: string;
  layout: string;
  stage: string;
  machineId?: string;
  productUuid?: string;
  /** Absent where it could not be seen. */
  podsRunning?: boolean;
  /** Absent where it could not be seen. */
  kubelet?: KubeletActivity;
  /** The kubelet starts through a wrapper whose work could not be followed, and which may mend any fault. */
  wrapperUnfollowed?: true;
  /** The unit that runs the kubelet, where that is not kubelet.service, the only one that the gate guards. */
  unguardedUnit?: string;
  deployment?: ChosenDeployment;
}

export const HOLD_TIMES = ['next-start', 'next-boot'] as const;
export type HoldTime = (typeof HOLD_TIMES)[number];

export interface GateDecision {
  /** Whether `enforce` mode holds the kubelet on this report, now or at the next boot, once a real program agrees. */
  wouldHold: boolean;
  /** The ids of the checks that hold it. */
  holdingChecks: string[];
  /** With `wouldHold`. A node is never held while a pod runs on it, which a boot ends. */
  holdsAt?: HoldTime;
}

/** One program's part in an upgrade. */
export interface VersionChange {
  program: string;
  from: string;
  to: string;
}

export function changesText(changes: readonly VersionChange[]): string {
  return listed(changes.map(({ program, from, to }) => `${program} from ${from} to ${to}`));
}

export interface Report {
  formatVersion: number;
  verdict: Exclude<Status, 'skip'>;
  time: string;
  host: HostIdentity;
  checks: CheckResult[];
  /** The reload and restarts that end the last finding's `commands`, where they serve other findings too. */
  closingCommands?: string[];
  /** Makes the report a what-if: its verdict is that of the host after these changes. */
  upgrade?: VersionChange[];
  gate?: GateDecision;
}

export const EXIT = { ok: 0, failed: 1, trouble: 2 } as const;

/** `findings` must not be empty. */
export function checkResult(id: string, findings: readonly Finding[]): CheckResult {
  const sorted = findings.toSorted(worstFirst);
  const status = sorted[0]?.status ?? 'unknown';
  const summaries = [...new Set(sorted.filter((one) => one.status === status).map((one) => one.summary))];
  const more = summaries.length > 3 ? `; and ${summaries.length - 3} more` : '';
  return { id, status, summary: summaries.slice(0, 3).join('; ') + more, findings: sorted };
}

/** The one way to make a report, so that none escapes redaction. */
export function buildReport(
  host: HostIdentity,
  checks: readonly CheckResult[],
  time: Date,
  closingCommands?: string[],
): Report {
  const worst = checks.toSorted(worstFirst)[0]?.status ?? 'pass';
  return redactAll({
    formatVersion: REPORT_FORMAT_VERSION,
    verdict: worst === 'skip' ? 'pass' : worst,
    time: time.toISOString().replace(/\.\d+Z$/, 'Z'),
    host,
    checks: [...checks],
    closingCommands,
  });
}

export function exitStatus({ verdict }: Report, strict = false): number {
  return verdict === 'fail' || (strict && verdict !== 'pass') ? EXIT.failed : EXIT.ok;
}

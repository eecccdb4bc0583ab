import { wordFault } from '../../faults/programs/fault.ts';
import { CAUSES } from '../../model/causes/index.ts';
import { imageErrorIn } from '../../model/image-errors.ts';
import { clipped } from '../../model/text.ts';
import { STAMP } from './mechanism.ts';
import type { Obstacle, Pivot } from './pivot.ts';

/** What to tell of a pivot that has not brought the kubelet. */
export interface Advice {
  summary: string;
  /** Whole sentences. */
  explanation: string;
  fix: string;
  commands?: string[];
}

export const REPROVISION = 'the boot image that `openshift-install coreos print-stream-json` names';

const OBSTACLES: Readonly<Record<Obstacle, (unit: string) => Advice>> = {
  'no-mechanism': () => ({
    summary: 'the boot image has no kubelet, and nothing will bring one',
    explanation:
      'The Ignition config has no pivot (neither release-image-pivot.service nor node-image-pull.service), so it expects a boot image with a kubelet, as RHCOS is up to 4.18. The installer and the boot image do not belong together.',
    fix: `Reprovision from ${REPROVISION}. For OKD, make the Ignition configs again with OKD's installer, not OpenShift's.`,
  }),
  masked: (unit) => ({
    summary: `${unit} is masked`,
    explanation: `${unit} would bring it, and is masked.`,
    fix: `Restore ${unit} from bootstrap.ign, or reprovision the host.`,
  }),
  stamped: (unit) => ({
    summary: 'the pivot failed, and its stamp hides that',
    explanation: `${STAMP} exists, though the host never moved to the release's OS image. Because of that stamp, ${unit} skips the pivot and reports success.`,
    fix: `Read the first boot's journal (journalctl -u ${unit}) and remove the cause. Then delete ${STAMP} and reboot.`,
    commands: [`rm ${STAMP}`, 'systemctl reboot'],
  }),
  'foreign-ref': (unit) => ({
    summary: 'the node image cannot be laid over Fedora CoreOS',
    explanation: `Fedora CoreOS brings a container ref of its own, so ${unit} stops with "Expected single docker ref".`,
    fix: `Reprovision from ${REPROVISION}: CentOS Stream CoreOS for OKD, RHCOS for OpenShift.`,
  }),
  'overlay-lost': (unit) => ({
    summary: 'the node image is not mounted over /usr',
    explanation: `The node image was checked out, but ${unit} has not mounted it. That mount does not survive a reboot.`,
    fix: `Read journalctl -u node-image-pull.service -u ${unit}. If the host was rebooted, reprovision it.`,
  }),
  'image-lacks-kubelet': () => ({
    summary: "the release's OS image came without a kubelet",
    explanation: "The host booted the release's OS image, but the kubelet and CRI-O were not layered onto it.",
    fix: `Read rpm-ostree status and journalctl -u rpm-ostreed.service. Then reprovision from ${REPROVISION}.`,
  }),
  'back-on-boot-image': () => ({
    summary: 'the node runs its boot image, and its first-boot update is over',
    explanation:
      'machine-config-daemon-firstboot.service will not run again, since /etc/ignition-machine-config-encapsulated.json is gone. The update was rolled back, or was never finalized.',
    fix: 'Read journalctl -u ostree-finalize-staged.service and remove the cause. Then rename /etc/ignition-machine-config-encapsulated.json.bak back and reboot, or reprovision the node.',
  }),
};

/** Fewer failed pulls than this are a hiccup, unless the error is of a known, lasting kind. */
const STUCK_AFTER = 3;

export function adviceFor(pivot: Pivot, pullSecret: string): Advice {
  const { state, obstacle, step, mechanism } = pivot;
  const unit = step?.unit ?? `${mechanism.steps.at(-1)}.service`;
  const error = imageErrorIn(step?.error ?? '');
  const cause = error && { ...error, ...CAUSES[error.cause] };
  const remedy = cause && (cause.check === 'pull-secret' ? `${cause.fix} Here it is ${pullSecret}.` : cause.fix);
  const where = step?.stage ? `${unit}, at the stage ${step.stage},` : unit;
  const because = cause ? ` because ${cause.reason}` : '';
  const journal = `Read journalctl -u ${unit}, and remove the cause.`;

  if (obstacle) {
    const advice = OBSTACLES[obstacle](unit);
    if (obstacle !== 'stamped' || !cause) return advice;
    const retry = cause.check === 'boot-image' ? undefined : [...(cause.commands ?? []), ...(advice.commands ?? [])];
    return {
      ...advice,
      explanation: `${advice.explanation} Before that, ${where} failed${because}.`,
      fix: retry ? `${remedy} Then delete ${STAMP} and reboot.` : cause.fix,
      commands: retry,
    };
  }
  if (pivot.brokenScript?.fault) {
    const broken = `${pivot.brokenScript.path} ${wordFault(pivot.brokenScript, pivot.brokenScript.fault).reason}`;
    return {
      summary: `the pivot cannot start: ${broken}`,
      explanation: `${unit} would bring it, but ${broken}.`,
      fix: `Restore that script from bootstrap.ign, with mode 0755, and restart ${unit}. Or reprovision the host.`,
    };
  }
  if (state === 'failed') {
    const retry = retryOf(pivot, unit, cause);
    return {
      summary: cause ? `the pivot failed: ${cause.reason}` : `the pivot failed in ${unit}`,
      explanation: `${where} failed${because || quoted(step?.error)}. It does not try again by itself.`,
      fix: `${remedy ?? journal}${retry.fix}`,
      commands: cause?.commands && retry.commands && [...cause.commands, ...retry.commands],
    };
  }
  if (state === 'awaiting-reboot') {
    return {
      summary: 'the pivot awaits its reboot',
      explanation: "The release's OS image is deployed, and the host has not booted it.",
      fix: 'The host reboots by itself. If it has not within a few minutes, reboot it into the first boot entry.',
      commands: ['systemctl reboot'],
    };
  }
  if (state === 'pending') {
    return {
      summary: 'the pivot is pending',
      explanation: `${unit} moves the host to that image (the pivot), and has not run to its end.`,
      fix: `If the host booted in the last ten minutes, wait. Otherwise read journalctl ${mechanism.steps.map((name) => `-u ${name}.service`).join(' ')}, and see what they wait for with systemctl list-jobs.`,
    };
  }
  const failures = step?.failures ?? 0;
  if ((cause && cause.cause !== 'image-transfer-breaks') || failures >= STUCK_AFTER) {
    return {
      summary: cause ? `the pivot is stuck: ${cause.reason}` : `the pivot is stuck in ${unit}`,
      explanation: `${where} keeps failing${because}${failures > 1 ? ` (${failures} tries)` : ''}.`,
      fix: `${remedy ?? journal} The pull is retried without end, so nothing needs a restart.`,
      commands: cause?.commands,
    };
  }
  return {
    summary: 'the pivot is running',
    explanation: `${where} has started and not finished. Until it has, a kubelet that fails to start is normal.`,
    fix: `Wait: it takes some minutes. Follow it with journalctl -f -u ${unit}.`,
  };
}

function retryOf(
  { stamp, mechanism }: Pivot,
  unit: string,
  cause?: { check: string },
): Pick<Advice, 'fix' | 'commands'> {
  if (cause && ['boot-image', 'release-pivot'].includes(cause.check)) return { fix: '' };
  if (mechanism.era === 'node-image') return { fix: ` Then reprovision from ${REPROVISION}.` };
  if (mechanism.era === 'first-boot') return { fix: ' Then reboot.', commands: ['systemctl reboot'] };
  if (stamp) {
    const fix = ` Then delete ${STAMP}, which would make the next run skip the pivot, and reboot.`;
    return { fix, commands: [`rm ${STAMP}`, 'systemctl reboot'] };
  }
  return { fix: ` Then restart ${unit}.`, commands: [`systemctl restart --no-block ${unit}`] };
}

function quoted(error: string | undefined): string {
  return error ? ` with "${clipped(error, 200)}"` : '';
}

import { STAMP } from '../../facts/okd/mechanism.ts';
import type { Pivot, PivotFailure } from '../../facts/okd/pivot.ts';
import { CAUSES } from '../../model/causes/index.ts';
import { type Fix, move, REBOOT, type Step, systemctl } from '../../model/fix.ts';
import { type ImageError, imageErrorIn } from '../../model/image-errors.ts';
import type { Problem } from '../../model/problem.ts';
import { redact } from '../../model/redact.ts';
import { wordFault } from '../programs/fault.ts';
import { RIGHT_IMAGE } from './boot-image.ts';

const REPROVISION = ['Reprovision the host.'];
const WITHOUT_STAMP: readonly Step[] = [move(STAMP, `${STAMP}.old`), REBOOT];

const FAILURES: Readonly<Record<PivotFailure, (unit: string) => Problem>> = {
  'live-system': (unit) => ({
    cause: 'live-iso-booted',
    summary: 'the host runs from a live ISO, whose OS cannot be updated',
    message: `The host's Ignition config was given to a live system (a live ISO or PXE), and never installed to a disk. /sysroot is read-only there, so ${unit} can never write that image.`,
  }),
  'no-mechanism': () => ({
    cause: 'boot-image-wrong',
    summary: 'the boot image has no kubelet, and nothing will bring one',
    message:
      'The Ignition config has no pivot (neither release-image-pivot.service nor node-image-pull.service), so it expects a boot image with a kubelet, as RHCOS is up to 4.18. The installer and the boot image do not belong together.',
    fix: `Reprovision from ${RIGHT_IMAGE}. For OKD, make the Ignition configs again with OKD's installer, not OpenShift's.`,
  }),
  masked: (unit) => ({
    cause: 'pivot-failed',
    summary: `${unit} is masked`,
    message: `${unit} would bring it, and is masked.`,
    fix: { text: `Restore ${unit} from bootstrap.ign.`, alternatives: REPROVISION },
  }),
  stamped: (unit) => ({
    cause: 'pivot-failed',
    summary: 'the pivot failed, and its stamp hides that',
    message: `${STAMP} exists, though the host never moved to the release's OS image. Because of that stamp, ${unit} skips the pivot and reports success.`,
    fix: retried(
      `Read the first boot's journal (journalctl -u ${unit}) and remove the cause.`,
      `delete ${STAMP} or move it away, and reboot`,
      WITHOUT_STAMP,
    ),
  }),
  'foreign-ref': (unit) => ({
    cause: 'boot-image-foreign-ref',
    summary: 'the node image cannot be laid over Fedora CoreOS',
    message: `Fedora CoreOS brings a container ref of its own, so ${unit} stops with "Expected single docker ref".`,
    fix: `Reprovision from ${RIGHT_IMAGE}: CentOS Stream CoreOS for OKD, RHCOS for OpenShift.`,
  }),
  'overlay-lost': (unit) => ({
    cause: 'pivot-failed',
    summary: 'the node image is not mounted over /usr',
    message: `The node image was checked out, but ${unit} has not mounted it. That mount does not survive a reboot.`,
    fix: `Read journalctl -u node-image-pull.service -u ${unit}. If the host was rebooted, reprovision it.`,
  }),
  'image-lacks-kubelet': () => ({
    cause: 'pivot-failed',
    summary: "the release's OS image came without a kubelet",
    message: "The host booted the release's OS image, but the kubelet and CRI-O were not layered onto it.",
    fix: `Read rpm-ostree status and journalctl -u rpm-ostreed.service. Then reprovision from ${RIGHT_IMAGE}.`,
  }),
  'back-on-boot-image': () => ({
    cause: 'pivot-failed',
    summary: 'the node runs its boot image, and its first-boot update is over',
    message:
      'machine-config-daemon-firstboot.service will not run again, since /etc/ignition-machine-config-encapsulated.json is gone. The update was rolled back, or was never finalized.',
    fix: {
      text: 'Read journalctl -u ostree-finalize-staged.service and remove the cause. Then rename /etc/ignition-machine-config-encapsulated.json.bak back and reboot.',
      alternatives: REPROVISION,
    },
  }),
};

/** Fewer failed pulls than this are a hiccup, unless the error is of a known, permanent kind. */
const STUCK_AFTER = 3;
const QUOTED = 300;

/** Why the pivot has not brought the kubelet. The check adds what that stops. */
export function pivotProblem(pivot: Pivot, pullSecret: string): Problem {
  const { state, failure, step, mechanism, brokenScript } = pivot;
  const unit = step?.unit ?? `${mechanism.steps.at(-1)}.service`;
  const error = imageErrorIn(step?.error ?? '');
  const where = step?.stage ? `${unit}, at the stage ${step.stage},` : unit;
  const because = error ? ` because ${error.reason}` : '';
  const known = error && CAUSES[error.cause];
  const isFirstBoot = mechanism.era === 'first-boot';
  const quoted = step?.error ? ` with "${gist(redact(step.error))}"` : '';
  const first =
    pivot.host.live && error?.cause === 'disk-full'
      ? 'A live system keeps its files in memory: give the host more, and boot it again.'
      : `${known?.fix ?? `Read journalctl -u ${unit}, and remove the cause.`}${known?.check === 'pull-secret' ? ` Here it is ${pullSecret}.` : ''}`;

  if (failure) {
    const problem = FAILURES[failure](unit);
    if (failure !== 'stamped' || !error) return problem;
    const message = `${problem.message} Before that, ${where} failed${because}.`;
    return {
      ...problem,
      cause: error.cause,
      message,
      fix:
        known?.check === 'boot-image'
          ? first
          : retried(first, `delete ${STAMP} or move it away, and reboot`, WITHOUT_STAMP, error),
    };
  }
  if (brokenScript?.fault) {
    const broken = `${brokenScript.path} ${wordFault(brokenScript, brokenScript.fault).reason}`;
    return {
      cause: 'pivot-failed',
      summary: `the pivot cannot start: ${broken}`,
      message: `${unit} would bring it, but ${broken}.`,
      fix: {
        text: `Restore that script from bootstrap.ign, with mode 0755, and restart ${unit}.`,
        alternatives: REPROVISION,
      },
    };
  }
  if (state === 'failed') {
    return {
      cause: error?.cause ?? (isFirstBoot ? 'first-boot-update-fails' : 'pivot-failed'),
      summary: error ? `the pivot failed: ${error.reason}` : `the pivot failed in ${unit}`,
      message: `${where} failed${because || quoted}. It does not try again by itself.`,
      fix:
        known && ['boot-image', 'release-pivot'].includes(known.check) ? first : anotherTry(pivot, unit, first, error),
    };
  }
  if (state === 'awaiting-reboot') {
    return {
      cause: 'pivot-not-done',
      summary: 'the pivot awaits its reboot',
      message: "The release's OS image is deployed, and the host has not booted it.",
      fix: {
        text: 'The host reboots by itself. If it has not within a few minutes, reboot it into the first boot entry.',
        steps: [REBOOT],
        onlyIf: 'you have waited those minutes',
      },
    };
  }
  if (state === 'pending') {
    return {
      cause: 'pivot-not-done',
      summary: 'the pivot is pending',
      message: `${unit} moves the host to that image (the pivot), and has not run to its end.`,
      fix: `If the host booted in the last ten minutes, wait. Otherwise read journalctl ${mechanism.steps.map((name) => `-u ${name}.service`).join(' ')}, and see what they wait for with systemctl list-jobs.`,
    };
  }
  if (unit === 'machine-config-daemon-firstboot.service' && step?.error && error?.cause !== 'image-transfer-breaks') {
    const again = known?.check === 'boot-image' ? '' : ' The unit tries again each minute.';
    return {
      cause: error?.cause ?? 'first-boot-update-fails',
      summary: `the first-boot update keeps failing${error ? `: ${error.reason}` : ''}`,
      message: `${unit} fails${because || quoted}, and starts over.`,
      fix: known && { text: first + again, steps: error?.steps },
    };
  }
  const failures = step?.failures ?? 0;
  if ((error && error.cause !== 'image-transfer-breaks') || failures >= STUCK_AFTER) {
    return {
      cause: error?.cause ?? 'release-pull-fails',
      summary: error ? `the pivot is stuck: ${error.reason}` : `the pivot is stuck in ${unit}`,
      message: `${where} keeps failing${because || quoted}${failures > 1 ? ` (${failures} tries)` : ''}.`,
      fix: { text: `${first} The pull is retried without end, so nothing needs a restart.`, steps: error?.steps },
    };
  }
  return {
    cause: 'pivot-not-done',
    summary: 'the pivot is running',
    message: `${where} has started and not finished. Until it has, a kubelet that fails to start is normal.`,
    fix: `Wait: it takes some minutes. Follow it with journalctl -f -u ${unit}.`,
  };
}

/** Go wraps errors from the outside in, so the reason is at the end. */
function gist(error: string): string {
  return error.length > QUOTED ? `...${error.slice(-QUOTED)}` : error;
}

function anotherTry({ stamp, mechanism: { era } }: Pivot, unit: string, first: string, error?: ImageError): Fix {
  if (era === 'node-image') return { text: `${first} Then reprovision from ${RIGHT_IMAGE}.` };
  if (era === 'first-boot') return retried(first, 'reboot', [REBOOT], error);
  if (stamp)
    return retried(
      first,
      `delete ${STAMP} or move it away, as it would make the next run skip the pivot, and reboot`,
      WITHOUT_STAMP,
      error,
    );
  return retried(first, `restart ${unit}`, [systemctl('restart', unit, '--no-block')], error);
}

/** Another try is of use only once the cause is gone, and few causes have steps. */
function retried(first: string, then: string, steps: readonly Step[], error?: ImageError): Fix {
  const onlyIf = error?.steps ? undefined : 'you have removed the cause';
  return { text: `${first} Then ${then}.`, steps: [...(error?.steps ?? []), ...steps], onlyIf };
}

import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { runsFirst } from '../src/facts/launch/preparations.ts';
import { type FolderReview, folderReviews } from '../src/facts/node/directories.ts';
import { evictionThreshold } from '../src/facts/node/eviction.ts';
import { type FileSystem, nodeFileSystems, type Space, watchedSpace } from '../src/facts/node/file-systems.ts';
import { kmsgProblem } from '../src/facts/node/kmsg.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { type Mount, mounts } from '../src/facts/system/mounts.ts';
import { NotApplicable } from '../src/model/errors.ts';
import { type Finding, fail, pass, unknown, warn } from '../src/model/finding.ts';
import { sizeText } from '../src/model/limits.ts';
import { listed, shellQuote } from '../src/model/text.ts';
import { atLeast } from '../src/model/version.ts';

/** A warning comes when what is free is less than this many times the hard threshold. */
const MARGIN = 1.2;

const needs = {
  node: thisNode,
  folders: folderReviews,
  fileSystems: nodeFileSystems,
  space: attempt(watchedSpace),
  kmsg: optional(kmsgProblem),
  table: optional(mounts),
};

export default defineCheck({
  id: 'disk',
  title: "the node's folders can be written, and have space and inodes left",
  needs,
  judge({ node, folders, fileSystems, space, kmsg, table }) {
    const findings = distinct([
      ...folders.flatMap(({ value, gap }) => (gap ? [findingForGap(gap)] : blocked(value))),
      ...fileSystems.flatMap((one) => (one.readOnly ? readOnlyMount(one) : hasErrors(one))),
      ...(table?.all ?? []).flatMap((mount) => unparsableMount(node, mount)),
      ...(kmsg ? [missingKmsg(kmsg)] : []),
      ...(space.value ?? []).flatMap((one) => [...shortage(node, one, 'bytes'), ...shortage(node, one, 'inodes')]),
      ...(space.gap && !(space.gap instanceof NotApplicable) ? [findingForGap(space.gap)] : []),
    ]);
    if (findings.length === 0 && fileSystems.length === 0) return unknown('/proc/mounts was not captured');
    const free = new Set(space.value?.map(({ mount, bytes }) => `${sizeText(bytes.free)} free on ${mount.point}`));
    return forStage(node, orElse(findings, pass(listed([...free]) || "the node's folders lie on writable mounts")));
  },
});

/** Several folders often share one cause. Of findings with one summary, the first of the worst stays. */
function distinct(findings: readonly Finding[]): Finding[] {
  const worst = (one: Finding): Finding | undefined =>
    findings.find(({ summary, status }) => summary === one.summary && status === 'fail') ??
    findings.find(({ summary }) => summary === one.summary);
  return findings.filter((one) => worst(one) === one);
}

function consequence({ user, effect }: FolderReview): string {
  if (effect === 'pods') return 'No pod can start';
  return user === 'the kubelet'
    ? 'The kubelet will exit at start'
    : 'The runtime will not start, and so the kubelet will exit';
}

function blocked(folder: FolderReview): Finding[] {
  if (!folder.obstacle) return [];
  const { path, target, realPath } = folder.obstacle;
  const what = target ? `is a link to ${target}, which does not exist` : 'is not a folder';
  const where = path === folder.path ? 'which' : `and ${path}`;
  return [
    fail({
      effect: folder.effect,
      summary: `${path} ${target ? 'is a link to nothing' : what}`,
      message: `${consequence(folder)}, because ${folder.user} needs the folder ${folder.path}, ${where} ${what}.`,
      evidence: [folder.source, { path, text: target && `-> ${target}` }],
      fix: target
        ? `Mount the disk that should hold ${realPath}. Only if there is no such disk, make that folder.`
        : `Move ${path} away. At its next start ${folder.user} makes the folder.`,
      commands: [target ? `mkdir -p ${shellQuote(realPath)}` : `mv ${shellQuote(path)} ${shellQuote(`${path}.old`)}`],
    }),
  ];
}

function repair({ device }: Mount): string {
  return `Read the kernel's log (dmesg), then run fsck on ${device} while it is not mounted, or reboot with fsck.mode=force.`;
}

/** Some kernels stop writes after an error and go on listing the mount as rw. Only a write would tell, and we make none. */
function hasErrors({ mount, folders: [folder], errors }: FileSystem): Finding[] {
  if (!errors || !folder) return [];
  return [
    warn({
      summary: `the file system at ${mount.point} has errors`,
      message: `${mount.device}, which holds ${folder.path}, has had errors since its last fsck. It may refuse writes already, although it is listed as rw, and the node cannot work once it does.`,
      evidence: [errors, mount.source],
      fix: `${repair(mount)} To see whether writes still work, touch a file in ${folder.base}.`,
    }),
  ];
}

function readOnlyMount({ mount, folders, readOnly, errors }: FileSystem): Finding[] {
  const { device, point, source, options } = mount;
  const worst = folders.find(({ effect }) => effect === 'kubelet') ?? folders[0];
  if (!worst) return [];
  const paths = folders.map(({ path }) => path);
  const outermost = paths.filter((path) => !paths.some((other) => path.startsWith(`${other}/`)));
  const held = outermost.every((path) => path === point) ? '' : ` It holds ${listed(outermost)}.`;
  const damaged = readOnly === 'aborted' || errors;
  const cause =
    readOnly === 'aborted' ? 'refuses writes after an error, although it is listed as rw' : 'is mounted read-only';
  const remount = options.includes('errors=remount-ro')
    ? `A disk error can do this. ${repair(mount)} Only if the log shows no error, remount`
    : 'Remount';
  return [
    fail({
      effect: worst.effect,
      summary: `the file system at ${point} is read-only`,
      message: `${consequence(worst)}, because ${device} at ${point} ${cause}.${held}`,
      evidence: [source, errors],
      fix: damaged ? repair(mount) : `${remount} ${point} read-write, and see that /etc/fstab does not say ro.`,
      commands: damaged ? undefined : [`mount -o remount,rw ${shellQuote(point)}`],
    }),
  ];
}

/** Docker Desktop's mount in WSL has a space in its options, which the kernel does not escape. */
function unparsableMount({ kubelet }: ThisNode, { point, source }: Mount): Finding[] {
  const { text = '', ...line } = source;
  const fields = text.trim().split(/ +/).length;
  if (fields <= 6 || runsFirst(kubelet.launch, 'umount')) return [];
  const problem = {
    summary: `the kubelet cannot parse the mount at ${point}`,
    message: `The kubelet will exit at start with "wrong number of fields (expected 6, got ${fields})", because the options of the mount at ${point} hold a space.`,
    evidence: [line],
    fix: `Unmount ${point}. If Docker Desktop mounts it, turn off its WSL integration for this distribution.`,
    commands: [`umount ${shellQuote(point)}`],
  };
  if (kubelet.version && !atLeast(kubelet.version, '1.35')) return [fail({ ...problem, effect: 'kubelet' })];
  return [warn({ ...problem, message: `${problem.message} A release after 1.34 may accept it.` })];
}

function missingKmsg(problem: string): Finding {
  return fail({
    effect: 'kubelet',
    summary: '/dev/kmsg is missing',
    message: `The kubelet will exit at start, because /dev/kmsg, which it watches for out-of-memory kills, ${problem}.`,
    evidence: [{ path: '/dev/kmsg' }],
    fix: 'This is usual in a container. Pass the device in, or link it to /dev/null at each boot, which costs only the events for such kills.',
    commands: [
      "echo 'L+ /dev/kmsg - - - - /dev/null' > /etc/tmpfiles.d/kmsg.conf",
      'systemd-tmpfiles --create kmsg.conf',
    ],
  });
}

function shortage(node: ThisNode, { mount, folder, ...figures }: Space, resource: 'bytes' | 'inodes'): Finding[] {
  const { total, free } = figures[resource];
  const signal = `${folder.watchedAs}.${resource === 'bytes' ? 'available' : 'inodesFree'}`;
  const hard = evictionThreshold(node.kubelet, 'evictionHard', signal, total);
  const soft = evictionThreshold(node.kubelet, 'evictionSoft', signal, total);
  const near = hard && free < hard.amount * MARGIN ? hard : soft && free < soft.amount ? soft : undefined;
  if (total === 0 || (free > 0 && !near)) return [];

  const [noun, show] = resource === 'bytes' ? ['space', sizeText] : ['inodes', String];
  const problem = {
    summary: `the file system at ${mount.point} is short of ${noun}`,
    evidence: [near?.source, mount.source],
    observed: `${show(free)} of ${show(total)} free (${((free / total) * 100).toFixed(1)}%), for ${folder.path}`,
    expected: near && `at least ${show(Math.ceil(near.amount))} (${near.text})`,
    fix: `Free ${noun} on ${mount.point}, or enlarge it. du -x ${resource === 'bytes' ? '-h' : '--inodes'} -d2 ${shellQuote(mount.point)} shows what holds it. crictl rmi --prune and journalctl --vacuum-size=200M often help.`,
  };
  // Static pods, which are all that a kubelet without a cluster runs, are admitted under pressure too.
  if (free > 0 && !(hard && free < hard.amount && node.clustered)) {
    return [
      warn({
        ...problem,
        message: `${mount.point} is near or past the level at which the kubelet evicts pods (DiskPressure).`,
      }),
    ];
  }
  const message =
    free === 0
      ? `Pods cannot start, because ${mount.point} has no ${noun} left.`
      : `The kubelet will report DiskPressure, evict pods and admit no new ones, because ${mount.point} is below its threshold.`;
  return [fail({ ...problem, effect: 'pods', message, neverHolds: 'a running kubelet frees space by itself' })];
}

import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { runsFirst } from '../src/facts/launch/preparations.ts';
import { type DirectoryReview, directoryReviews } from '../src/facts/node/directories.ts';
import { evictionThreshold } from '../src/facts/node/eviction.ts';
import { type FileSystem, nodeFileSystems, type Space, watchedSpace } from '../src/facts/node/file-systems.ts';
import { whyNoKmsg } from '../src/facts/node/kmsg.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { type Mount, mounts } from '../src/facts/system/mounts.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { NotApplicable } from '../src/model/errors.ts';
import { type Effect, pass, unknown } from '../src/model/finding.ts';
import { append, type Fix, link, makeDirectory, move, run } from '../src/model/fix.ts';
import { sizeText } from '../src/model/limits.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed, shellQuote } from '../src/model/text.ts';
import { atLeast } from '../src/model/version.ts';

/** A warning comes when what is free is less than this many times the hard threshold. */
const MARGIN = 1.2;
const IMAGE_TYPES = ['squashfs', 'erofs', 'iso9660'];
const KMSG = '/dev/kmsg';

const needs = {
  node: thisNode,
  directories: directoryReviews,
  fileSystems: nodeFileSystems,
  space: attempt(watchedSpace),
  kmsg: optional(whyNoKmsg),
  table: optional(mounts),
};

export default defineCheck({
  id: 'disk',
  title: "the node's directories can be written, and have space and inodes left",
  needs,
  judge({ node, directories, fileSystems, space, kmsg, table }) {
    const gaps = [...directories, ...(space.gap instanceof NotApplicable ? [] : [space])].flatMap(
      ({ gap }) => gap ?? [],
    );
    const problems = [
      ...blocked(directories.flatMap(({ value }) => value ?? [])),
      ...fileSystems.flatMap((one) => (one.readOnly ? readOnlyMount(one) : hasErrors(one))),
      ...(table?.all ?? []).flatMap((mount) => unparsableMount(node, mount)),
      ...(kmsg ? [missingKmsg(kmsg)] : []),
      ...shortages(node, space.value ?? []),
      ...new Map(gaps.map((gap) => [gap.message, findingForGap(gap)])).values(),
    ];
    if (problems.length === 0 && fileSystems.length === 0) return unknown('/proc/mounts was not captured');
    const free = new Set(space.value?.map(({ mount, bytes }) => `${sizeText(bytes.free)} free on ${mount.point}`));
    return forStage(node, orElse(problems, pass(listed([...free]) || "the node's directories lie on writable mounts")));
  },
});

function effectOf({ forPodsOnly }: DirectoryReview): Effect {
  return forPodsOnly ? 'pods' : 'kubelet';
}

function consequence({ user, forPodsOnly }: DirectoryReview): string {
  if (forPodsOnly) return 'No pod can start';
  return user === 'kubelet'
    ? 'The kubelet will exit at start'
    : 'The runtime will not start, and so the kubelet will exit';
}

/** One file or link often blocks several directories. */
function blocked(directories: readonly DirectoryReview[]): Problem[] {
  return directories.flatMap((directory): Problem[] => {
    if (!directory.blocker) return [];
    const { path, target, realPath, hasOldCopy } = directory.blocker;
    if (directories.find(({ blocker }) => blocker?.path === path) !== directory) return [];
    const what = target ? `is a link to ${target}, which does not exist` : 'is not a directory';
    const where = path === directory.path ? 'which' : `and ${path}`;
    const mounting = {
      text: `Mount the disk that should hold ${realPath}. Without such a disk, make that directory.`,
      steps: [makeDirectory(realPath)],
      onlyIf: `no disk is meant to hold ${realPath}`,
    };
    const moving = {
      text: `Move ${path} away. At its next start the ${directory.user} makes the directory.`,
      steps: [move(path, `${path}.old`)],
      onlyIf: hasOldCopy ? `you no longer need ${path}.old` : undefined,
    };
    return [
      {
        cause: 'directory-blocked',
        stops: effectOf(directory),
        summary: `${path} ${target ? 'is a link to nothing' : 'is not a folder'}`,
        message: `${consequence(directory)}, because the ${directory.user} needs the directory ${directory.path}, ${where} ${what}.`,
        evidence: [directory.source, { path, text: target && `-> ${target}` }],
        fix: target ? mounting : moving,
      },
    ];
  });
}

function repair({ device }: Mount): string {
  return `Read the kernel's log (dmesg), then run fsck on ${device} while it is not mounted, or reboot with fsck.mode=force.`;
}

/** Some kernels stop writes after an error and go on listing the mount as rw. Only a write would tell, and we make none. */
function hasErrors({ mount, directories: [directory], errors }: FileSystem): Problem[] {
  if (!errors || !directory) return [];
  return [
    {
      cause: 'file-system-damaged',
      summary: `the file system at ${mount.point} has errors`,
      message: `${mount.device}, which holds ${directory.path}, has had errors since its last fsck. It may refuse writes already, although it is listed as rw, and the node cannot work once it does.`,
      evidence: [errors, mount.source],
      fix: `${repair(mount)} To see whether writes still work, touch a file in ${directory.base}.`,
    },
  ];
}

function readOnlyMount({ mount, directories, readOnly, errors }: FileSystem): Problem[] {
  const { device, point, source } = mount;
  const worst = directories.find(({ forPodsOnly }) => !forPodsOnly) ?? directories[0];
  if (!worst) return [];
  const paths = directories.map(({ path }) => path);
  const outermost = paths.filter((path) => !paths.some((other) => path.startsWith(`${other}/`)));
  const held = outermost.every((path) => path === point) ? '' : ` It holds ${listed(outermost)}.`;
  const state =
    readOnly === 'aborted' ? 'refuses writes after an error, although it is listed as rw' : 'is mounted read-only';
  return [
    {
      cause: 'disk-read-only',
      stops: effectOf(worst),
      summary: `the file system at ${point} is read-only`,
      message: `${consequence(worst)}, because ${device} at ${point} ${state}.${held}`,
      evidence: [source, errors],
      fix: readOnly === 'aborted' || errors ? repair(mount) : remounting(mount),
    },
  ];
}

function remounting(mount: Mount): Fix {
  const { point, type, options } = mount;
  if (IMAGE_TYPES.includes(type)) return { text: `${type} cannot be written. Mount another file system there.` };
  const mayBeDamaged = options.includes('errors=remount-ro') || type === 'btrfs';
  return {
    text: `Remount ${point} read-write, and see that /etc/fstab does not say ro.`,
    steps: [run('mount', '-o', 'remount,rw', point)],
    onlyIf: mayBeDamaged ? 'dmesg shows no disk error' : undefined,
    alternatives: mayBeDamaged ? [`A disk error can do this. ${repair(mount)}`] : [],
  };
}

/** Docker Desktop's mount in WSL has a space in its options, which the kernel does not escape. */
function unparsableMount({ kubelet }: ThisNode, { point, source }: Mount): Problem[] {
  const { text = '', ...line } = source;
  const fields = text.trim().split(/ +/).length;
  if (fields <= 6 || runsFirst(kubelet.launch, 'umount')) return [];
  const problem: Problem = {
    cause: 'mount-line-unparsable',
    summary: `the kubelet cannot parse the mount at ${point}`,
    message: `The kubelet will exit at start with "wrong number of fields (expected 6, got ${fields})", because the options of the mount at ${point} hold a space.`,
    evidence: [line],
    fix: {
      text: `Unmount ${point}. If Docker Desktop mounts it, turn off its WSL integration for this distribution.`,
      steps: [run('umount', point)],
      onlyIf: `nothing needs ${point}`,
    },
  };
  if (kubelet.version && !atLeast(kubelet.version, '1.35')) return [{ ...problem, stops: 'kubelet' }];
  return [{ ...problem, message: `${problem.message} A release after 1.34 may accept it.` }];
}

function missingKmsg(problem: string): Problem {
  return {
    stops: 'kubelet',
    cause: 'kmsg-missing',
    summary: '/dev/kmsg is missing',
    message: `The kubelet will exit at start, because /dev/kmsg, which it watches for out-of-memory kills, ${problem}.`,
    evidence: [{ path: KMSG }],
    fix: {
      text: 'This is usual in a container. Link it to /dev/null at each boot, which costs only the events for such kills.',
      // Without a plus, the line leaves a real device alone.
      steps: [
        makeDirectory('/etc/tmpfiles.d'),
        append('/etc/tmpfiles.d/kmsg.conf', [`L ${KMSG} - - - - /dev/null`]),
        link(KMSG, '/dev/null'),
      ],
      alternatives: ["Have the container's manager pass the device in."],
    },
  };
}

/** nodefs and imagefs are often one mount. Then the first of the worst stands for both. */
function shortages(node: ThisNode, spaces: readonly Space[]): Problem[] {
  const points = [...new Set(spaces.map(({ mount }) => mount.point))];
  return points.flatMap((point) =>
    (['bytes', 'inodes'] as const).flatMap((resource) => {
      const found = spaces.flatMap((space) => (space.mount.point === point ? shortage(node, space, resource) : []));
      return found.find(({ stops }) => stops) ?? found.slice(0, 1);
    }),
  );
}

function shortage(node: ThisNode, { mount, directory, ...figures }: Space, resource: 'bytes' | 'inodes'): Problem[] {
  const { total, free } = figures[resource];
  const signal = `${directory.watchedAs}.${resource === 'bytes' ? 'available' : 'inodesFree'}`;
  const hard = evictionThreshold(node.kubelet, 'evictionHard', signal, total);
  const soft = evictionThreshold(node.kubelet, 'evictionSoft', signal, total);
  const near = hard && free < hard.amount * MARGIN ? hard : soft && free < soft.amount ? soft : undefined;
  if (total === 0 || (free > 0 && !near)) return [];

  const [noun, show] = resource === 'bytes' ? ['space', sizeText] : ['inodes', String];
  const problem = {
    cause: free === 0 ? ('disk-full' as const) : ('disk-pressure' as const),
    summary: `the file system at ${mount.point} is short of ${noun}`,
    evidence: [near?.source, mount.source],
    observed: `${show(free)} of ${show(total)} free (${((free / total) * 100).toFixed(1)}%), for ${directory.path}`,
    expected: near && `at least ${show(Math.ceil(near.amount))} (${near.text})`,
    fix: `Free ${noun} on ${mount.point}, or enlarge it. du -x ${resource === 'bytes' ? '-h' : '--inodes'} -d2 ${shellQuote(mount.point)} shows what holds it. crictl rmi --prune and journalctl --vacuum-size=200M often help.`,
  };
  // Static pods, which are all that a kubelet without a cluster runs, are admitted under pressure too.
  if (free > 0 && !(hard && free < hard.amount && node.clustered)) {
    return [
      {
        ...problem,
        message: `${mount.point} is near or past the level at which the kubelet evicts pods (DiskPressure).`,
      },
    ];
  }
  const message =
    free === 0
      ? `Pods cannot start, because ${mount.point} has no ${noun} left.`
      : `The kubelet will report DiskPressure, evict pods and admit no new ones, because ${mount.point} is below its threshold.`;
  return [{ ...problem, stops: 'pods', message, neverHolds: 'a running kubelet frees space by itself' }];
}

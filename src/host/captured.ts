import { NotCaptured } from '../model/errors.ts';
import { type Files, ifCaptured, type RawFiles } from './host.ts';

/** No real host lacks these or has them empty, so a tree that does was copied without them. */
const AREAS = ['/usr/bin', '/usr/lib', '/usr', '/run', '/proc', '/sys', '/dev', '/var', '/etc'];

/** sos picks single files, but for these folders, which it copies whole. */
const WHOLE_IN_SOSREPORT = [
  '/etc/systemd',
  '/lib/systemd/system',
  '/usr/lib/systemd/system',
  '/etc/default',
  '/etc/sysconfig',
  '/proc/sys',
];
const SCRUBBED_BY_SOS = /SCRUBBED|\*{8}/;

function within(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

export function isSosreport(tree: Files): boolean {
  return tree.list('/').includes('sos_commands');
}

/** Returns a function that throws if a path may be absent from the tree only because it was not copied. */
export function captureGuard(tree: Files): (realPath: string) => void {
  if (isSosreport(tree)) {
    const whole = tree.list('/etc/systemd').length > 0 ? WHOLE_IN_SOSREPORT : [];
    return (realPath) => {
      if (!whole.some((folder) => within(folder, realPath)))
        throw new NotCaptured(`this sosreport does not hold ${realPath}`);
    };
  }
  const blank = AREAS.filter((area) => !ifCaptured(() => tree.list(area))?.length);
  return (realPath) => {
    const area = blank.findLast((one) => within(one, realPath));
    if (area) throw new NotCaptured(`${realPath} is unknown, as this tree does not hold ${area}`);
  };
}

/** sos overwrites keys and certificates with stars, after which a file no longer parses as it did on the host. */
export function withoutScrubbed(files: RawFiles): RawFiles {
  return {
    ...files,
    read(path) {
      const file = files.read(path);
      const scrubbed = file.text?.split('\n').some((line) => !/^\s*[#;]/.test(line) && SCRUBBED_BY_SOS.test(line));
      if (scrubbed && path.startsWith('/etc/kubernetes/')) throw new NotCaptured(`sos has scrubbed ${path}`);
      return file;
    },
  };
}

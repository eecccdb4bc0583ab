import { NotCaptured } from '../model/errors.ts';
import type { Files } from './host.ts';

/** No real host lacks these or has them empty, so a tree that does was copied without them. */
const AREAS = ['/usr/bin', '/usr/lib', '/usr', '/run', '/proc', '/sys', '/dev', '/var', '/etc'];

/** Returns a function that throws if a path may be absent from the tree only because it was not copied. */
export function captureGuard(tree: Files): (realPath: string) => void {
  const blank = AREAS.filter((area) => tree.list(area).length === 0);
  return (realPath) => {
    const area = blank.findLast((one) => realPath === one || realPath.startsWith(`${one}/`));
    if (area) throw new NotCaptured(`${realPath} is unknown, as this tree does not hold ${area}`);
  };
}

import { type Fact, optional } from '../fact.ts';

export function firstLine(path: string): Fact<string | undefined> {
  return optional(({ host }) =>
    host
      .read(path)
      .text?.match(/^[^#\s].*/m)?.[0]
      .trim(),
  );
}

/** The kernel's host name, or in a tree without /proc the one that it will get at boot. */
export const hostName: Fact<string | undefined> = async ({ get }) =>
  (await get(firstLine('/proc/sys/kernel/hostname'))) ?? get(firstLine('/etc/hostname'));

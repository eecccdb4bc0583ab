// The work of kubelet-preflight-selinux.service.
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';

const SELINUXFS = '/sys/fs/selinux';

/** Leaves an environment file that turns the JIT compiler off, unless the policy is known to allow it. */
export function askSelinux(environmentFile: string): void {
  try {
    if (allowsExecmem()) return;
  } catch {
    // A domain that may not even ask is a confined one.
  }
  writeFileSync(environmentFile, 'NODE_OPTIONS=--jitless\n');
}

/** Trying would log a denial and dump core, and in permissive mode give an answer that `setenforce 1` outdates. */
function allowsExecmem(): boolean {
  const number = (name: string): number => Number(readFileSync(`${SELINUXFS}/class/process/${name}`, 'utf8'));
  const domain = readFileSync('/proc/self/attr/current', 'utf8').replace(/[\0\n]/g, '');
  const query = openSync(`${SELINUXFS}/access`, 'r+');
  try {
    writeSync(query, `${domain} ${domain} ${number('index')}`);
    // The answer starts with the allowed permissions, as a mask in hexadecimal. They are numbered from 1.
    const allowed = Number.parseInt(readFileSync(query, 'utf8'), 16);
    return (allowed & (1 << (number('perms/execmem') - 1))) !== 0;
  } finally {
    closeSync(query);
  }
}

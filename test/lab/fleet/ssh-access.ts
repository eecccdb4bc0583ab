import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { scratchFolder } from '../../support/tree.ts';

/** Adds a user who logs in with the lab's key. */
export async function addUser(guest, name, { sudo }) {
  await guest.run(`useradd --create-home --password '*' ${name}
    install -d -o ${name} -m 700 ~${name}/.ssh; install -o ${name} -m 600 /opt/lab/key.pub ~${name}/.ssh/authorized_keys`);
  if (sudo) await guest.write(`/etc/sudoers.d/${name}`, `${name} ALL=(ALL) NOPASSWD: ALL\n`, 0o440);
}

/** Guests are clones, so they need this to be told apart. */
export function giveIdentity(guest, name) {
  return guest.run(`hostname ${name}; echo '127.0.1.1 ${name}' >> /etc/hosts; systemd-id128 new > /etc/machine-id`);
}

/** The ssh_config line that leads to a port on a guest's loopback. */
export function into(guest, port = 22) {
  return `ProxyCommand ${guest.inNetwork.join(' ')} ${guest.root}/bin/busybox nc 127.0.0.1 ${port}`;
}

/** Writes an ssh config that checks host keys strictly. `hosts` maps each alias to its lines. All guests share their keys. */
export function sshConfig(guest, hosts) {
  const folder = scratchFolder();
  copyFileSync(join(guest.root, 'opt/lab/key'), join(folder, 'key'));
  writeFileSync(
    join(folder, 'known_hosts'),
    `lab ${readFileSync(join(guest.root, 'etc/ssh/ssh_host_ed25519_key.pub'))}`,
  );
  const common = [
    ...[`IdentityFile ${folder}/key`, 'IdentitiesOnly yes', 'IdentityAgent none'],
    ...[
      `UserKnownHostsFile ${folder}/known_hosts`,
      'HostKeyAlias lab',
      'StrictHostKeyChecking yes',
      'UpdateHostKeys no',
    ],
  ];
  const blocks = Object.entries({ ...hosts, '*': common }).map(([alias, lines]) =>
    [`Host ${alias}`, ...lines].join('\n  '),
  );
  writeFileSync(join(folder, 'config'), `${blocks.join('\n')}\n`);
  return join(folder, 'config');
}

/** Runs a client with no network at all, so that it can reach the guests only through `into`. */
export function isolated(program, args, { env, ...options } = {}) {
  const own = { PATH: process.env.PATH, HOME: scratchFolder(), LANG: 'C.UTF-8', ...env };
  return execa('unshare', ['--net', program, ...args], {
    reject: false,
    stdin: 'ignore',
    timeout: 600_000,
    extendEnv: false,
    env: own,
    ...options,
  });
}

// Captures a node's journal after each of the lab's changes, with what really happened to the node.
// Usage: capture.ts FOLDER [PATTERN]. The changes take the kubelet versions in turn.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Change, containerChanges } from '../differential/changes.ts';
import { Container, type KubeletVersion } from '../harness/index.ts';

const KUBELETS: KubeletVersion[] = ['1.34.3', '1.23.6', '1.30.3'];
const [folder = 'journals', pattern = ''] = process.argv.slice(2);

const guestScript = (name: string): string =>
  readFileSync(join(import.meta.dirname, '../differential/guest', name), 'utf8');

async function capture({ name, script }: Change, kubelet: KubeletVersion): Promise<void> {
  const guest = await Container.create({ kubelet });
  try {
    await guest.boot();
    await guest.run(['systemctl stop containerd', guestScript('vocabulary.sh'), script].join('\n'));
    const cursor = await guest.run("journalctl --sync; journalctl -q -n 0 --show-cursor | sed 's/^-- cursor: //'");
    await guest.attempt('systemctl daemon-reload; systemctl start containerd');
    await guest.write('/run/observe', guestScript('observe.sh'));
    const outcome = await guest.run('bash /run/observe 40 1', { seconds: 200 });
    const journal = await guest.run(`journalctl --sync; journalctl --quiet --after-cursor '${cursor}'`);
    const file = `${name.toLowerCase().replaceAll("'", '').replace(/\W+/g, '-')}.log`;
    writeFileSync(join(folder, file), `${journal}\n`);
    appendFileSync(join(folder, 'outcomes.tsv'), `${file}\t${kubelet}\t${outcome.split(':')[0]}\n`);
  } finally {
    await guest.destroy();
  }
}

mkdirSync(folder, { recursive: true });
for (const [index, change] of containerChanges.entries()) {
  if (new RegExp(pattern).test(change.name)) await capture(change, KUBELETS[index % KUBELETS.length] ?? '1.34.3');
}

import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { Container, type Guest, poll } from '../harness/index.ts';
import { clusterPrograms, GUEST_FILES } from './programs.ts';

const PLANE_ADDRESS = '192.0.2.10';
const NODE_ADDRESS = '192.0.2.15';
const TOKEN = 'abcdef.0123456789abcdef';
/** For steps that take seconds on an idle machine. */
export const LONG = { seconds: 600 };

/** Makes the words of guest/vocabulary.sh known to a script. */
export const inWords = (script: string): string => `source /opt/cluster/vocabulary.sh\n${script}`;

/** A guest that is off, with fresh kubeadm packages, a pod network's file and the agent. */
async function createMachine(apiAddress: string): Promise<Container> {
  const programs = await clusterPrograms();
  const guest = await Container.create();
  await cp(GUEST_FILES, join(guest.root, 'opt/cluster'), { recursive: true });
  await mkdir(join(guest.root, 'opt/programs'));
  await execa`mount --bind --read-only ${programs} ${guest.root}/opt/programs`;
  await execa`chroot ${guest.root} bash /opt/cluster/lay-out.sh ${apiAddress}`;
  await guest.installAgent();
  return guest;
}

/** Destroys the guest if it cannot be made ready. */
async function prepared(guest: Container, prepare: () => Promise<unknown>): Promise<Container> {
  try {
    await prepare();
    return guest;
  } catch (error) {
    await guest.destroy();
    throw error;
  }
}

/** A control plane for workers to join. `kubectl` works in it. */
export async function startPlane(): Promise<Container> {
  const plane = await createMachine(PLANE_ADDRESS);
  return prepared(plane, async () => {
    await plane.boot({ kernelArgs: ['systemd.unit=basic.target'], until: 'systemctl is-active basic.target' });
    await plane.run('bash /opt/cluster/serve.sh', LONG);
  });
}

/** node1, on the plane's network, and not yet joined. */
export async function startWorker(plane: Container): Promise<Container> {
  const worker = await createMachine(PLANE_ADDRESS);
  return prepared(worker, async () => {
    await bootWorker(worker, plane);
    await worker.until('systemctl is-active multi-user.target');
  });
}

/** Returns once the worker has its network, which is early in its boot. */
export async function bootWorker(worker: Container, plane: Container): Promise<void> {
  await worker.boot({ until: 'systemctl is-active lab-container' });
  const [nsenter, ...target] = worker.inNetwork;
  // The far end of the guest's eth0 becomes a port of the plane's bridge.
  const port = `wire${worker.pid}`;
  await execa(nsenter, [...target, 'ip', 'link', 'set', 'wire0', 'netns', plane.pid, 'name', port]);
  await plane.run(`ip link set ${port} master lan up; ip neighbour flush dev lan`);
  await worker.until(`socat -u /dev/null TCP:${PLANE_ADDRESS}:6443,connect-timeout=1`);
}

/** node1, with the control plane's images, before `kubeadm init`. */
export async function startFirstNode(): Promise<Container> {
  const node = await createMachine(NODE_ADDRESS);
  return prepared(node, async () => {
    await node.boot();
    await node.run(
      `for image in /opt/programs/images/*.tar; do ctr --namespace k8s.io images import $image; done
      ctr --namespace k8s.io images tag localhost/pause:1 registry.k8s.io/pause:3.10.1`,
      LONG,
    );
  });
}

export async function init(node: Guest): Promise<void> {
  await node.run('kubeadm init --config /opt/cluster/kubeadm.yaml', LONG);
}

export interface JoinOptions {
  endpoint?: string;
  token?: string;
}

export async function joinCommand(plane: Guest, options: JoinOptions = {}): Promise<string> {
  const { endpoint = 'api.cluster.example:6443', token = TOKEN } = options;
  const hash = await plane.run(
    inWords('openssl x509 -pubkey -noout -in $PKI/ca.crt | openssl pkey -pubin -outform der | sha256sum | cut -c 1-64'),
  );
  // A container does not show kubeadm the kernel's config or the cgroup controllers.
  return `kubeadm join ${endpoint} --token ${token} --discovery-token-ca-cert-hash sha256:${hash} --ignore-preflight-errors SystemVerification`;
}

/** Whether node1 is Ready and runs a new pod in time. `admin` is the guest in which `kubectl` works. */
export async function runsPod(admin: Guest, name: string, seconds = LONG.seconds): Promise<boolean> {
  const script = `pod_runs ${name} || { create_pod ${name}; false; }; [ "$(node_ready)" = True ]`;
  return Boolean(await poll(seconds, () => admin.succeeds(inWords(script))));
}

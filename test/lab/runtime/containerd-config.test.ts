// The reader of containerd's config against `containerd config dump`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import t from 'tap';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { containerdCni } from '../../../src/facts/runtime/containerd/cni.ts';
import { readContainerd, systemdCgroup } from '../../../src/facts/runtime/containerd/loaded.ts';
import { PLUGINS } from '../../../src/facts/runtime/containerd/releases.ts';
import { treeHost } from '../../../src/host/open.ts';
import { parseVersion } from '../../../src/model/version.ts';
import { scratchFolder } from '../../support/tree.ts';
import { configs } from './generate.ts';
import { SUITES, unpacked } from './packages.ts';

const SAMPLES = Number(process.env.PREFLIGHT_LAB_SAMPLES ?? 200);

function predicted(path, version) {
  const host = treeHost('/', new AbortController().signal);
  const reading = readContainerd(host, { value: path }, version);
  if (reading.refusal) return 'refused';
  const handlers = [...reading.handlers].map(([name, handler]) => [
    name,
    [
      handler.type.value,
      systemdCgroup(reading, handler).value,
      reading.field(handler.options, 'BinaryName')?.value ?? '',
    ],
  ]);
  return {
    root: reading.root.value,
    socket: reading.socket.value,
    opt: reading.optPath.value,
    snapshotter: reading.snapshotter.value,
    sandbox: reading.sandboxImage?.value ?? 'default',
    networks: containerdCni({ ...reading, host, launch: { program: {} } }).configs.value,
    defaultName: reading.defaultName.value,
    handlers: Object.fromEntries(handlers),
  };
}

async function observed(program, path, version) {
  const { failed, stdout } = await execa(program, ['--config', path, 'config', 'dump'], { reject: false, cwd: '/' });
  if (failed) return 'refused';
  const { root, grpc, plugins } = getStaticTOMLValue(parseTOML(stdout));
  const cri = plugins[version.major < 2 ? PLUGINS.cri : PLUGINS.runtime];
  const images = version.major < 2 ? undefined : plugins[PLUGINS.images];
  const sandbox = images?.pinned_images.sandbox ?? cri.sandbox_image;
  const handlers = Object.entries(cri.containerd.runtimes).map(([name, { runtime_type, options }]) => [
    name,
    [runtime_type, options?.SystemdCgroup ?? false, options?.BinaryName ?? ''],
  ]);
  return {
    root,
    socket: grpc.address,
    opt: plugins[PLUGINS.opt].path,
    snapshotter: (images ?? cri.containerd).snapshotter,
    sandbox: sandbox.startsWith('registry.k8s.io') ? 'default' : sandbox,
    networks: cri.cni.conf_dir,
    defaultName: cri.containerd.default_runtime_name,
    handlers: Object.fromEntries(handlers),
  };
}

for (const suite of SUITES) {
  t.test(`containerd of Debian ${suite}`, async (t) => {
    const program = `${await unpacked(suite, 'containerd')}/usr/bin/containerd`;
    const version = parseVersion((await execa(program, ['--version'])).stdout);
    const outcomes = { loaded: 0, refused: 0, differed: 0 };
    for (const files of configs(version.major < 2 ? 2 : 3, SAMPLES)) {
      const folder = scratchFolder();
      mkdirSync(`${folder}/conf.d`);
      for (const [name, text] of Object.entries(files))
        writeFileSync(`${folder}/${name}`, text.replaceAll('@', folder));
      const [ours, real] = [
        predicted(`${folder}/config.toml`, version),
        await observed(program, `${folder}/config.toml`, version),
      ];
      outcomes[real === 'refused' ? 'refused' : 'loaded']++;
      if (!isDeepStrictEqual(ours, real) && outcomes.differed++ < 3)
        t.strictSame(ours, real, 'the same reading', { files: JSON.stringify(files) });
    }
    t.equal(
      outcomes.differed,
      0,
      `${version.text}: ${outcomes.loaded} loaded and ${outcomes.refused} refused, all as predicted`,
    );
    t.ok(outcomes.loaded > SAMPLES / 3 && outcomes.refused > SAMPLES / 10, 'both outcomes are well tried');
  });
}

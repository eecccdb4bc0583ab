// Seeded containerd configs: a main file and its imports, in every config version, with the slips that people make.
import fc from 'fast-check';

const OLD_CRI = 'plugins."io.containerd.grpc.v1.cri"';
const NEW_CRI = "plugins.'io.containerd.cri.v1.runtime'";
const rarely = (value, otherwise = fc.constant(undefined)) =>
  fc.oneof({ arbitrary: value, weight: 1 }, { arbitrary: otherwise, weight: 24 });
const maybe = (...lines) => fc.option(fc.constantFrom(...lines), { nil: undefined, freq: 2 });
const section = (header, ...lines) =>
  fc.option(
    fc.tuple(...lines).map((body) => [`[${header}]`, ...body]),
    { nil: [], freq: 2 },
  );

function criSections(id) {
  const handler = (name) => [
    section(
      `${id}.containerd.runtimes.${name}`,
      maybe('runtime_type = "io.containerd.runc.v2"', "runtime_type = 'io.containerd.kata.v2'"),
    ),
    section(
      `${id}.containerd.runtimes.${name}.options`,
      maybe(
        'SystemdCgroup = true',
        'SystemdCgroup = false',
        'SystemdCgroup=true # was false',
        '# SystemdCgroup = true',
      ),
      maybe('BinaryName = "/opt/bin/runc"', '"BinaryName" = \'crun\''),
    ),
  ];
  return [
    section(
      id,
      maybe('sandbox_image = "a.test/pause:1"', 'SANDBOX_IMAGE = "b.test/pause:1"', 'sandbox-image = "c.test/pause:1"'),
      rarely(
        fc.constantFrom(
          'enable_selinux = "true"',
          'stream_server_port = 0',
          'max_container_log_line_size = 1.0',
          'unknown = 1',
        ),
      ),
    ),
    section(
      `${id}.containerd`,
      maybe('default_runtime_name = "gpu"', 'default_runtime_name = "runc"', 'Default_Runtime_Name = "gpu"'),
      maybe('snapshotter = "native"', 'snapshotter = "zfs"'),
    ),
    ...handler('runc'),
    ...handler('gpu'),
    section(`${id}.cni`, maybe('conf_dir = "/etc/a.d"', 'conf_dir = "/etc/b.d"')),
  ];
}

function file(version, imports) {
  const usual = { 2: OLD_CRI, 3: NEW_CRI }[version] ?? 'plugins.cri';
  const ids = fc.oneof({ arbitrary: fc.constant(usual), weight: 4 }, fc.constantFrom('plugins.cri', OLD_CRI, NEW_CRI));
  return ids.chain((id) =>
    fc
      .tuple(
        fc.constant(version && `version = ${version}`),
        maybe(...imports.map((list) => `imports = ${JSON.stringify(list)}`)),
        maybe('root = "/data/a"', 'root = "/data/b"', 'root = ""', 'Root = "/data/c"'),
        rarely(
          fc.constantFrom('oom_score = "0"', 'state = /run/x', 'disabled_plugins = ["cri"]', 'imports = ["gone.toml"]'),
        ),
        section('grpc', maybe('address = "/run/a.sock"', 'address = "/run/b.sock"')),
        section(
          id === 'plugins.cri' ? 'plugins.opt' : 'plugins."io.containerd.internal.v1.opt"',
          maybe('path = "/srv"', 'path = "/opt"'),
        ),
        ...criSections(id),
        rarely(fc.constant(['[grpc]', 'uid = 0'])),
      )
      .map((parts) => parts.flat().filter(Boolean)),
  );
}

function text(version, imports) {
  const saved = fc.tuple(
    file(version, imports),
    rarely(fc.constant('\uFEFF'), fc.constant('')),
    fc.constantFrom('\n', '\r\n', '\n\n  '),
  );
  return saved.map(([lines, start, end]) => start + lines.join(end) + end);
}

/** Each sample maps names below one folder to their text. `@` stands for that folder. */
export function configs(newestVersion: number, count: number): Record<string, string>[] {
  const versions = fc.constantFrom(undefined, 1, 2, 2, 2, newestVersion, newestVersion, 3);
  const sample = versions.chain((version) => {
    const ofImport = fc.oneof({ arbitrary: fc.constant(version), weight: 3 }, versions);
    return fc.record({
      'config.toml': text(version, [['a.toml'], ['@/conf.d/*.toml'], ['conf.d/*.toml'], ['conf.d/c.toml', './a.toml']]),
      'a.toml': ofImport.chain((own) => text(own, [['config.toml'], ['conf.d/b.toml']])),
      'conf.d/b.toml': ofImport.chain((own) => text(own, [['../a.toml'], ['b.toml']])),
      'conf.d/c.toml': ofImport.chain((own) => text(own, [[]])),
    });
  });
  // containerd 2's dump passes over a missing import, where its daemon exits. So that slip is for 1.x alone.
  const comparable = sample.filter((files) => newestVersion < 3 || !Object.values(files).join().includes('gone.toml'));
  return fc.sample(comparable, { seed: 1, numRuns: count });
}

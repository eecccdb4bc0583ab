import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { CONFIG_FILE } from '../../src/provision/layout.ts';
import { AFTER_INSTALL, AFTER_REMOVAL, DESCRIPTION, type Release, SUMMARY, stage } from './contents.ts';

const LICENCE = '/usr/share/licenses/kubelet-preflight/LICENSE';
const MARKS: Readonly<Record<string, string>> = { [CONFIG_FILE]: '%config(noreplace) ', [LICENCE]: '%license ' };

export async function makeRpm(release: Release, scratch: string, folder: string): Promise<void> {
  const { base, version, revision, maintainer, fast } = release;
  const paths = stage(release, `${scratch}/root`, LICENCE);
  const folders = paths.map(dirname).filter((path) => /\.(?:d|wants)$|kubelet-preflight$/.test(path));
  const spec = `Name: kubelet-preflight
Version: ${version}
Release: ${revision}
Summary: ${SUMMARY}
License: Apache-2.0
Packager: ${maintainer.replaceAll('%', '%%')}
AutoReqProv: no
Requires: glibc >= ${base.glibc}, libstdc++${base.needsLibatomic ? ', libatomic' : ''}

%description
${DESCRIPTION.join('\n')}

%post
${AFTER_INSTALL}

%postun
[ "$1" = 0 ] || exit 0
${AFTER_REMOVAL}

%files
%defattr(-,root,root,-)
${[...folders.map((path) => `%dir ${path}`), ...paths.map((path) => (MARKS[path] ?? '') + path)].join('\n')}
`;
  writeFileSync(`${scratch}/kubelet-preflight.spec`, spec);
  // The spec has no %install, so rpmbuild does not strip the binary, which would break the agent embedded in it.
  const macros = {
    _topdir: scratch,
    _dbpath: `${scratch}/database`,
    _rpmdir: folder,
    _rpmfilename: '%%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm',
    _buildhost: 'localhost',
    _build_id_links: 'none',
    _binary_payload: fast ? 'w1.gzdio' : 'w6.xzdio',
  };
  await execa('rpmbuild', [
    ...Object.entries(macros).flatMap(([name, value]) => ['--define', `${name} ${value}`]),
    ...['--target', `${base.architecture.rpm}-linux`, '--buildroot', `${scratch}/root`],
    ...['-bb', `${scratch}/kubelet-preflight.spec`],
  ]);
}

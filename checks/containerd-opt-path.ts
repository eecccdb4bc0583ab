import { posix } from 'node:path';
import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import { type Layout, layout } from '../src/facts/installer/layout.ts';
import { lastingFix } from '../src/facts/node/installer.ts';
import { type Misplaced, searchReview } from '../src/facts/runtime/containerd/search-remedy.ts';
import { type Finding, fail, type Problem, pass, skip, warn } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';

export default defineCheck({
  id: 'containerd-opt-path',
  title: 'containerd will find the shim and the OCI runtime that are installed',
  needs: { review: searchReview, layout },
  judge({ review: { sought, misplaced, path, containerd }, layout }) {
    const needed = sought.filter(({ isDefault }) => isDefault);
    const gaps = needed.flatMap(({ program }) => (program.gap ? [findingForGap(program.gap)] : []));
    const broken = needed.find(({ program }) => program.fault);
    const found = pass(`containerd finds ${listed(needed.map(({ program }) => program.path ?? program.name))}`, {
      message: `containerd searches ${path.join(':')}.`,
      evidence: [
        containerd.optPath.source,
        containerd.launch.path.source,
        ...needed.map(({ setting }) => setting?.source),
      ],
    });
    return orElse(
      [...misplaced.map((one) => judgeMisplaced(one, layout)), ...gaps],
      broken ? skip(`${broken.program.name} is not installed or cannot run (see binaries)`) : found,
    );
  },
});

function judgeMisplaced(misplaced: Misplaced, layout: Layout): Finding {
  const { program, setting, handler, isDefault, role, copy, notes, evidence, file, fix, commands } = misplaced;
  const name = posix.basename(program.name);
  const consequence = isDefault ? 'No pod will start' : `No pod of the runtime class ${handler.name} will start`;
  const cause = program.path
    ? `${setting?.key} names ${program.name}, which does not exist. ${name} is installed as ${copy}.`
    : `containerd will not find its ${role}, ${name}. It is installed in ${posix.dirname(copy)}, which containerd does not search.`;
  const kubespray =
    role === 'shim'
      ? 'containerd_bin_dir to the folder of both containerd and its shim'
      : `BinaryName: ${copy} in the options of containerd_runc_runtime`;
  const problem: Problem = {
    summary: `containerd will not find ${name}, which is in ${posix.dirname(copy)}`,
    message: [`${consequence}: ${cause}`, ...notes].join(' '),
    observed: program.path
      ? `${setting?.key} = "${program.name}"`
      : `containerd searches ${program.searched.join(':')}`,
    expected: program.path ? `"${copy}"` : `${posix.dirname(copy)} among them`,
    evidence,
    fix: fix + lastingFix(layout, file, { kubespray }),
    commands,
  };
  return isDefault ? fail({ ...problem, effect: 'pods' }) : warn(problem);
}

import type { Fact } from '../../../facts/fact.ts';
import { type Program, programFinder } from '../../../facts/programs/finder.ts';
import { type Crio, crioConfig } from '../../../facts/runtime/crio/config.ts';
import { builtInRuntimes, defaultRuntime, handlerText, ociHandlers } from '../../../facts/runtime/crio/handlers.ts';
import { crioHas } from '../../../facts/runtime/crio/releases.ts';
import { unlessInstalledFirst } from '../../../facts/runtime/daemon.ts';
import { brokenDelegates } from '../../../facts/runtime/oci-wrapper.ts';
import { at } from '../../../facts/runtime/syntax/node.ts';
import { CannotLook } from '../../../model/errors.ts';
import { place, type Sourced } from '../../../model/evidence.ts';
import type { NeededProgram } from '../../programs/needed.ts';

const OKD_DEFAULTS = '/etc/crio/crio.conf.d/00-default';

export const crioPrograms: Fact<NeededProgram[]> = async ({ get }) => {
  const [crio, finder] = await Promise.all([get(crioConfig), get(programFinder)]);
  const find = (name: string): Program => unlessInstalledFirst(crio.launch, finder.find(name, crio.launch.path.value));
  const needed = ({ value, source }: Sourced<string>): NeededProgram => ({
    program: find(value),
    source,
    neededBy: 'CRI-O',
    effect: 'kubelet',
  });
  const chosen = defaultRuntime(crio);
  const isDefined = crio.handlers.has(chosen.value) || builtInRuntimes(crio).includes(chosen.value);
  const byFlag = crio.option('runtimes') !== undefined;

  const runtimes = [...new Set([...(isDefined && !byFlag ? [chosen.value] : []), ...crio.handlers.keys()])]
    .filter((name) => at(crio.handlers.get(name), ['inherit_default_runtime'])?.value !== true)
    .flatMap((name): NeededProgram | NeededProgram[] => {
      const path = handlerText(crio.handlers.get(name), 'runtime_path', name);
      if (name === chosen.value)
        return asDefault(crio, needed({ ...path, source: path.source ?? chosen.source }), find);
      const spare = needed({ ...path, source: path.source ?? crio.handlers.get(name)?.source });
      if (crioHas(crio, 'needsEveryRuntime')) return spare;
      // OKD lists both on every node, whichever its OS has.
      const isStock = ['runc', 'crun'].includes(path.value) && spare.source?.path === OKD_DEFAULTS;
      if (isStock && spare.program.fault?.kind === 'missing') return [];
      return { ...spare, neededBy: `CRI-O's spare runtime ${name}`, effect: undefined };
    });

  const delegates = brokenDelegates(
    { ...crio, finder, path: crio.launch.path.value },
    find(handlerText(crio.handlers.get(chosen.value), 'runtime_path', chosen.value).value),
  ).map((delegate): NeededProgram => ({ ...delegate, neededBy: `CRI-O's runtime ${chosen.value}`, effect: 'pods' }));

  const conmon = crio.setting('runtime.conmon');
  const monitors = ociHandlers(crio, finder).map(([, table]) =>
    conmon.value
      ? conmon
      : handlerText(crioHas(crio, 'hasMonitorKeys') === false ? undefined : table, 'monitor_path', 'conmon'),
  );
  const pinns = crio.setting('runtime.pinns_path');
  return [
    ...runtimes.sort((a, b) => Number(!a.effect) - Number(!b.effect)),
    ...(byFlag ? [] : delegates),
    ...monitors.map(needed),
    needed(pinns.value ? pinns : { value: 'pinns' }),
  ];
};

function asDefault(crio: Crio, needed: NeededProgram, find: (name: string) => Program): NeededProgram {
  const { program } = needed;
  const chosen = defaultRuntime(crio);
  const other = chosen.value === 'crun' ? 'runc' : 'crun';
  const otherWorks = !find(handlerText(crio.handlers.get(other), 'runtime_path', other).value).fault;
  if (program.fault && otherWorks && !chosen.source && !crio.version) {
    const gap = new CannotLook("CRI-O's default runtime depends on its version: give it with --assume crio=VERSION");
    return { ...needed, program: { ...program, fault: undefined, gap } };
  }
  const where = chosen.source ? place(chosen.source) : `a file in ${crio.dropInDirectory}, under [crio.runtime]`;
  const table = crio.handlers.has(other) ? '' : `, with a [crio.runtime.runtimes.${other}] table`;
  const install = `${program.name}, CRI-O's default_runtime, and restart CRI-O.`;
  if (!otherWorks) return { ...needed, fixIfMissing: `Install ${install}` };
  const unused = crio.handlers.has(chosen.value) ? `, remove the table of ${chosen.value}` : '';
  const instead = `Use ${other}, which is installed: set default_runtime = "${other}" in ${where}${table}${unused}, then restart CRI-O.`;
  return {
    ...needed,
    fixIfMissing: { text: instead, file: chosen.source?.path, alternatives: [`Install ${install}`] },
  };
}

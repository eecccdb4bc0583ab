import type { Fact } from '../../facts/fact.ts';
import { installers } from '../../facts/installer/index.ts';
import { kubeletSettings } from '../../facts/kubelet/settings.ts';
import { howToSet } from '../../faults/kubelet/edits.ts';
import { isPrintable } from '../../fix/guards.ts';
import { closingSteps, mainSteps } from '../../fix/order.ts';
import { permanentFix } from '../../fix/permanent.ts';
import { commandOf } from '../../fix/shell.ts';
import type { FactValues } from './kubelet-preflight.d.ts';

/** Plugins give their fixes as strings, so their `howToSet` writes its steps out. */
export const pluginKubeletSettings: Fact<FactValues['kubeletSettings']> = async (context) => {
  const [kubelet, present] = await Promise.all([context.get(kubeletSettings), context.get(installers)]);
  const written: FactValues['kubeletSettings']['howToSet'] = (key, value) => {
    const fix = howToSet(kubelet, key, value);
    const steps = fix.steps && isPrintable(context.host, fix.steps) ? fix.steps : undefined;
    return {
      fix: [fix.text, permanentFix(context, present, fix, { isOfUpgrade: false })].filter(Boolean).join(' '),
      commands: steps && [...mainSteps(steps), ...closingSteps(steps)].map((step) => commandOf(step, context.host)),
    };
  };
  // A spread would read `rootDir`, which throws where it is only known at run time.
  return Object.defineProperties(
    { howToSet: written },
    { ...Object.getOwnPropertyDescriptors(kubelet), howToSet: { value: written } },
  ) as FactValues['kubeletSettings'];
};

// Writes a broken node to a temporary folder and checks it: runc is on the kubelet's PATH, but not on containerd's.
import { execa } from 'execa';
import { BUNDLE, bundle } from './bundle.ts';
import { modelledHost } from './modelled-host.ts';

const { args } = await modelledHost(process.argv[2] ?? 'core/incident-runc-in-custom-bin-dir');
await bundle();
await execa(process.execPath, [BUNDLE, 'check', ...args], { stdio: 'inherit', reject: false });

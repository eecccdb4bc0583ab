// Writes a broken node to a temporary folder and checks it: runc is on the kubelet's PATH, but not on containerd's.
import { execa } from 'execa';
import { BUNDLE, bundle, PROJECT } from './bundle.ts';

// The tests' modelled hosts are untyped, so they are loaded by path.
const { writeCase } = await import(`${PROJECT}test/support/tree.ts`);
const { args } = await writeCase(process.argv[2] ?? 'core/incident-runc-in-custom-bin-dir');
await bundle();
await execa(process.execPath, [BUNDLE, 'check', ...args], { stdio: 'inherit', reject: false });

// The binary's entry point. It runs the bundle with a code cache that was taken after real checks, and so holds the
// functions that they call. Node's own cache holds only top-level code.
import { getRawAsset } from 'node:sea';
import { askSelinux } from './ask-selinux.ts';
import { compileBundle } from './compile-bundle.ts';

const asset = (name: string): Buffer => Buffer.from(getRawAsset(name) as ArrayBuffer);

const [first, file] = process.argv.slice(2);
// That unit runs without the JIT compiler, so the cache would not fit, and the bundle would be compiled for nothing.
if (first === '--ask-selinux' && file) askSelinux(file);
else compileBundle(asset('bundle'), asset('cache')).run(require);

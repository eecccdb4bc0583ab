// The binary's entry point. It runs the bundle with a code cache that was taken after real checks, and so holds the
// functions that they call. Node's own cache holds only top-level code.
import { getRawAsset } from 'node:sea';
import { compileBundle } from './compile-bundle.ts';

const asset = (name: string): Buffer => Buffer.from(getRawAsset(name) as ArrayBuffer);

compileBundle(asset('bundle'), asset('cache')).run(require);

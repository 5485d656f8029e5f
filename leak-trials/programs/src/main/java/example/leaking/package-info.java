// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** Programs that leak. docs/leak-trials.md explains the comments that state their truth. */
package example.leaking;

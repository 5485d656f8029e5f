// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/**
 * Programs, leaking and healthy, that were written after the rules of the verdict were fixed. They
 * are scored apart, and no rule may be tuned to them.
 */
package example.heldout;

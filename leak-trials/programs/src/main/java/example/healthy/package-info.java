// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** Programs whose memory is bounded, though much of it lives long. */
package example.healthy;

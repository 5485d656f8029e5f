// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** Programs that leak with one release of a library, and are healthy with the next. */
package example.libraries;

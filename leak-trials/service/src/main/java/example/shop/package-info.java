// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/** A shop that has three leaks when started with {@code --shop.leaking=true}, and else none. */
package example.shop;

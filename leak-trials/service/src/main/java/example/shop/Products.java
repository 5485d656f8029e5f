// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import org.springframework.data.jpa.repository.JpaRepository;

/** The table of products. */
interface Products extends JpaRepository<Product, Long> {}

// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row of the catalogue. */
@Entity
class Product {
  @Id long id;

  @Column(length = 4000)
  String description;

  Product() {}

  Product(long id, String description) {
    this.id = id;
    this.description = description;
  }
}

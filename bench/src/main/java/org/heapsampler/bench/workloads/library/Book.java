// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads.library;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;

@Entity
@Table(indexes = @Index(columnList = "shelf"))
class Book {
  /** What a client sees of a book. */
  record View(long id, String title, int shelf, int loans) {}

  @Id private long id;
  private String title = "";
  private int shelf;
  private int loans;

  /** For Hibernate. */
  Book() {}

  Book(long id, int shelf) {
    this.id = id;
    this.title = "Volume " + id;
    this.shelf = shelf;
  }

  void lend() {
    loans++;
  }

  View view() {
    return new View(id, title, shelf, loans);
  }
}

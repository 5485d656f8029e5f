// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads.library;

import java.util.List;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Desk {
  private final Books books;

  Desk(Books books) {
    this.books = books;
  }

  @GetMapping("/books/{id}")
  Book.View book(@PathVariable("id") long id) {
    return books.findById(id).orElseThrow().view();
  }

  @GetMapping("/shelves/{shelf}")
  List<Book.View> shelf(@PathVariable("shelf") int shelf) {
    return books.findByShelfOrderByTitle(shelf).stream().map(Book::view).toList();
  }

  @PostMapping("/books/{id}/loans")
  @Transactional
  Book.View lend(@PathVariable("id") long id) {
    Book book = books.findById(id).orElseThrow();
    book.lend();
    return book.view();
  }
}

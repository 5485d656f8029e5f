// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.util.List;
import java.util.concurrent.ExecutionException;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;

/** jsoup parses a slice of the pages, picks out links and text, and writes each page cleaned. */
record Scraper(Corpus pages) implements Program {
  private static final int SLICES = 8;

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    pages.run(SLICES, variant, units, slice -> slice.forEach(Scraper::scrape));
  }

  private static void scrape(Corpus.File file) {
    Document page = Jsoup.parse(file.text(), "file:///" + file.path());
    List<String> links = page.select("a[href]").eachAttr("abs:href");
    String text = page.select("div.description, div.block").text();
    String cleaned = new Cleaner(Safelist.relaxed()).clean(page).outerHtml();
    if (links.isEmpty() || text.isEmpty() || cleaned.isEmpty()) {
      throw new IllegalStateException("jsoup found nothing in " + file.path());
    }
  }
}

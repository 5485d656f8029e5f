// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntField;
import org.apache.lucene.document.KeywordField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.QueryBuilder;

/** Lucene indexes the paragraphs of a slice of the corpus in memory, and answers queries. */
record SearchIndex(Corpus corpus) implements Program {
  private static final int SLICES = 50;
  private static final int SEARCHES = 100;
  private static final String TEXT = "text";
  private static final List<String> WORDS =
      List.of(
          ("return the value of this index or null if a field throws exception when length "
                  + "is not public static final double number param")
              .split(" ", -1));

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    Random random = new Random(variant);
    corpus.run(
        SLICES,
        variant,
        units,
        slice -> {
          try (Directory directory = new ByteBuffersDirectory();
              Analyzer analyzer = new StandardAnalyzer()) {
            index(directory, analyzer, slice);
            search(directory, analyzer, random);
          }
        });
  }

  private static void index(Directory directory, Analyzer analyzer, List<Corpus.File> files)
      throws IOException {
    IndexWriterConfig config =
        new IndexWriterConfig(analyzer)
            .setMaxBufferedDocs(500)
            .setMergeScheduler(new SerialMergeScheduler());
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (Corpus.File file : files) {
        for (String paragraph : file.text().split("\n\n", -1)) {
          writer.addDocument(
              List.of(
                  new KeywordField("file", file.path(), Field.Store.YES),
                  new IntField("length", paragraph.length(), Field.Store.NO),
                  new TextField(TEXT, paragraph, Field.Store.YES)));
        }
      }
    }
  }

  private static void search(Directory directory, Analyzer analyzer, Random random)
      throws IOException {
    try (DirectoryReader reader = DirectoryReader.open(directory)) {
      IndexSearcher searcher = new IndexSearcher(reader);
      QueryBuilder builder = new QueryBuilder(analyzer);
      for (int i = 0; i < SEARCHES; i++) {
        String word = WORDS.get(random.nextInt(WORDS.size()));
        String two = word + " " + WORDS.get(random.nextInt(WORDS.size()));
        for (Query query :
            List.of(
                builder.createBooleanQuery(TEXT, two),
                builder.createPhraseQuery(TEXT, two),
                new PrefixQuery(new Term(TEXT, word)),
                new FuzzyQuery(new Term(TEXT, word), 1))) {
          for (ScoreDoc hit : searcher.search(query, 3).scoreDocs) {
            searcher.storedFields().document(hit.doc);
          }
        }
      }
    }
  }
}

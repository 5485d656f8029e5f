// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.io.File;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** javac compiles a slice of the corpus against the libraries' jars, as in an incremental build. */
final class Javac implements Program {
  private static final int SLICES = 80;
  private static final List<String> OPTIONS =
      List.of(
          "-proc:none",
          "-implicit:none",
          "-nowarn",
          "-sourcepath",
          "",
          "-classpath",
          librariesOfCorpus());

  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final JavaFileManager files =
      new DiscardingOutput(compiler.getStandardFileManager(null, null, null));
  private final Corpus corpus;

  Javac(Corpus corpus) {
    this.corpus = corpus;
  }

  /** The harness has many more jars, in which javac would look for each package. */
  private static String librariesOfCorpus() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(jar -> jar.endsWith("lucene-core.jar") || jar.endsWith("commons-math3.jar"))
        .collect(Collectors.joining(File.pathSeparator));
  }

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    corpus.run(SLICES, variant, units, this::compile);
  }

  private void compile(List<Corpus.File> slice) {
    List<JavaFileObject> sources =
        slice.stream()
            .map(
                file ->
                    SimpleJavaFileObject.forSource(
                        URI.create("memory:///" + file.path()), file.text()))
            .toList();
    StringWriter messages = new StringWriter();
    if (!compiler.getTask(messages, files, null, OPTIONS, null, sources).call()) {
      throw new IllegalStateException("javac failed:\n" + messages);
    }
  }

  private static final class DiscardingOutput extends ForwardingJavaFileManager<JavaFileManager> {
    DiscardingOutput(JavaFileManager files) {
      super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return new SimpleJavaFileObject(URI.create("nowhere:///" + className), kind) {
        @Override
        public OutputStream openOutputStream() {
          return OutputStream.nullOutputStream();
        }
      };
    }
  }
}

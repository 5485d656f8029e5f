// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.heapsampler.cli.programs.KnownTruth;
import org.heapsampler.cli.programs.Packer;
import org.heapsampler.pprof.Pprof;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Uses the report in headless Chromium, and leaves screenshots in {@code target/screenshots}. */
class ReportTest {
  @TempDir static Path folder;
  private static ChromeDriver browser;
  private static Path series;
  private static Path packed;

  @BeforeAll
  static void start() throws Exception {
    series = new ShapeSeries("G1", folder).sample(8192, 1, folder.resolve("series"));
    packed = folder.resolve("packer");
    Running.finish(Tool.java(folder, "-XX:TieredStopAtLevel=1", Tool.program(Packer.class, packed)))
        .expect(0);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--window-size=1300,2200");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .withTimeout(Running.PATIENCE)
                .build(),
            options);
  }

  @AfterAll
  static void quit() {
    if (browser != null) {
      browser.quit();
    }
  }

  /** A script error, a request or a breach of the page's policy would each be logged. */
  @AfterEach
  void pageLoggedNothing() {
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
  }

  private static File onPath(String command) throws Exception {
    return new File(
        Running.finish(Tool.process(folder, "sh", "-c", "command -v " + command))
            .expect(0)
            .out()
            .strip());
  }

  private static void open(Object... inputs) throws IOException {
    Path page = Files.createTempFile(folder, "report", ".html");
    assertThat(Tool.call("report", inputs, "-o", page).expect(0).out()).isEqualTo(page + "\n");
    browser.get(page.toUri().toString());
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    Object texts =
        browser.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
            selector);
    return ((List<?>) texts).stream().map(Object::toString).toList();
  }

  /** Waits until a frame is drawn with a share of the graph's width that passes. */
  private static WebElement frame(String name, Predicate<Double> share) throws Exception {
    String selector = "#graph g[name='" + name + "'] rect";
    // One script finds and measures, since the graph may replace a frame between two calls.
    String measure =
        "const width = (s) => document.querySelector(s)?.getBoundingClientRect().width ?? 0;"
            + "return width(arguments[0]) / width('#graph svg') || 0";
    Running.until(
        selector,
        () -> share.test(((Number) browser.executeScript(measure, selector)).doubleValue()));
    return find(selector);
  }

  @Test
  void leakSuspectsComeFirstWithAllocatedAtBesideHeldBy() throws IOException {
    open(series);

    assertThat(texts("section:not([hidden]) h2"))
        .containsExactly(
            "Leak suspects", "Growth over time", "Flame graph", "Sites", "Holders", "Classes");
    assertThat(texts(".suspect[open] h3")).containsExactly("Evidence", "Allocated at", "Held by");
    assertThat(texts(".suspect .culprit"))
        .anyMatch(text -> text.endsWith("Listeners.listeners"))
        .anyMatch(text -> text.contains("Listeners.tick(Shapes.java:"));
    assertThat(texts("#growth polygon title")).hasSize(7);
    assertThat(find("#growth polygon").getDomAttribute("points").split(" ", -1)).hasSize(2 * 8);
  }

  @Test
  void censusesShowTheirHoldersGrowthAndFlameGraph() throws Exception {
    open(WarehouseSeries.FOLDER, "--base", WarehouseSeries.census(0));

    assertThat(texts("section:not([hidden]) h2"))
        .containsExactly(
            "Leak suspects",
            "Who holds the heap",
            "Growth over time",
            "Flame graph",
            "Changes",
            "Holders",
            "Classes");
    assertThat(texts(".suspect[open] h3")).containsExactly("Evidence", "Held by");
    assertThat(texts("#census b").get(0)).endsWith("Warehouse.orders");
    assertThat(texts("#changes td.code").get(0)).endsWith("Warehouse.orders");
    assertThat(find("#growth polygon").getDomAttribute("points").split(" ", -1)).hasSize(2 * 4);
    assertThat(find("main").getText()).doesNotContain("±");
    frame("Warehouse.orders", share -> share > 0.2);
  }

  @Test
  void censusesAndHeapProfilesEachGetTheirSections() throws Exception {
    open(series, WarehouseSeries.FOLDER);

    assertThat(texts("section:not([hidden]) h2"))
        .contains("Who holds the heap", "Flame graph", "Sites", "Flame graph, by census");
    assertThat(texts("#census-graph title")).anyMatch(text -> text.contains("Warehouse.orders"));
    assertThat(texts("#graph title")).isNotEmpty().noneMatch(text -> text.contains("Warehouse"));
  }

  @Test
  void nativeProfilesHaveSourcesAndWordsOfTheirOwn() throws IOException {
    open(packed.resolve("native"));

    assertThat(texts("section:not([hidden]) h2"))
        .containsExactly(
            "Leak suspects",
            "Where resident memory went",
            "Growth over time, outside the heap",
            "Flame graph, outside the heap",
            "Sites, outside the heap",
            "Sources");
    assertThat(texts(".suspect[open] summary").get(0))
        .contains("(libz", "Packer.pack(Packer.java:");
    assertThat(texts(".suspect[open] h3"))
        .containsExactly("Evidence", "Allocated at", "What to do");
    assertThat(find("#leaks").getText()).contains("cannot see mmap");
    assertThat(find("#resident").getText())
        .contains("in the Java heap", "Packer.pack", "unexplained");
    assertThat(texts("#native-classes td.code")).contains("Unsafe", "metaspace");
    assertThat(texts("#native-graph .d3-flame-graph-label"))
        .anyMatch(label -> label.startsWith("libz"));
    assertThat(
            String.join(
                " ",
                texts("header h3, section:not([hidden]) :is(h3, th, option, .legend span, .axis)")))
        .contains("Not yet freed")
        .doesNotContainPattern("(?i)\\b(class|classes|objects|in use|reachable|born|garbage)\\b");

    assertThat(find("#native-sites").getText()).doesNotContain("Packer.unpack");
    find("#native-type option[value=alloc_space]").click();
    assertThat(texts("#native-sites td")).anyMatch(cell -> cell.contains("Packer.unpack"));
  }

  @Test
  void nativeMemoryIsNeverAddedToTheHeapOrComparedWithIt() throws IOException {
    Path first = packed.resolve("native/1.pb.gz");
    open(packed, packed.resolve("native"), "--base", first);

    assertThat(texts("section:not([hidden]) h2"))
        .containsSubsequence(
            "Changes, outside the heap", "Sources", "Sites, in the heap", "Classes, by census")
        .doesNotContain("Changes, in the heap");
    assertThat(texts("#summary p b")).containsExactly("In the heap: ", "Outside the heap: ");
    assertThat(texts("#caveats p")).isEmpty();
    assertThat(texts("#classes td.code")).contains("byte[]").doesNotContain("Unsafe");
    assertThat(texts("#native-classes td.code")).contains("Unsafe").doesNotContain("byte[]");
    assertThat(texts("#native-changes tbody tr").get(0)).contains("Packer.pack").endsWith("grew");
    assertThat(
            Tool.call("report", series, "--base", first, "-o", folder.resolve("none.html"))
                .expect(1)
                .err())
        .contains("only with another native profile");
  }

  @Test
  void aLibrarysNameStaysText() throws IOException {
    String name = "<img src=x></script>.so";
    Pprof.Profile.Builder profile = Tool.parse(packed.resolve("native/6.pb.gz")).toBuilder();
    for (int i = 0; i < profile.getStringTableCount(); i++) {
      profile.setStringTable(i, profile.getStringTable(i).replaceAll("^libz.*", name));
    }
    open(Files.write(folder.resolve("library.pb"), profile.build().toByteArray()));

    assertThat(texts("#native-classes td.code")).contains(name);
    assertThat(texts("#native-graph .d3-flame-graph-label")).contains(name);
    assertThat(texts("img")).isEmpty();
  }

  @Test
  void flameGraphZoomsSearchesInvertsAndChangesType() throws Exception {
    open(series);
    String churn = "Shapes$Churn.tick";
    assertThat(texts("#graph title")).noneMatch(title -> title.contains(churn));

    find("#type option[value=alloc_space]").click();
    frame(churn, share -> share > 0.1 && share < 0.6).click();
    frame(churn, share -> share > 0.99);
    find("#reset").click();
    frame(churn, share -> share > 0.1 && share < 0.6);
    assertThat(texts("#sites tbody tr").get(0)).contains(churn);

    find("#search").sendKeys("$CHURN.");
    String share = texts("#sites tbody tr:first-child .share").get(0);
    assertThat(find("#matches").getText()).endsWith("(" + share + ") matched");
    assertThat(texts("#graph g:has(rect[fill='var(--match)']) title"))
        .singleElement()
        .asString()
        .contains(churn);

    find("#invert").click();
    assertThat(frame("byte[]", width -> width > 0.8).getRect().getY())
        .isLessThan(frame(churn, width -> width > 0.1).getRect().getY());
  }

  @Test
  void tablesSortByAnyColumn() throws IOException {
    open(series);

    find("#classes th:nth-child(4)").click();
    List<Long> objects =
        texts("#classes td:nth-child(4)").stream()
            .map(text -> Long.valueOf(text.replace(",", "")))
            .toList();
    assertThat(objects).hasSizeGreaterThan(5).isSortedAccordingTo(Comparator.reverseOrder());

    List<String> largestFirst = texts("#sites td:nth-child(1)");
    find("#sites th:nth-child(1)").click();
    find("#sites th:nth-child(1)").click();
    List<String> smallestFirst = new ArrayList<>(texts("#sites td:nth-child(1)"));
    Collections.reverse(smallestFirst);
    assertThat(smallestFirst).isEqualTo(largestFirst);
  }

  @Test
  void baseShowsWhatGrew() throws IOException {
    open(series.resolve("8.pb"), "--base", series.resolve("4.pb"));

    assertThat(texts("#changes tbody tr"))
        .anyMatch(row -> row.contains("Listeners.tick") && row.endsWith("grew"));
    assertThat(find("#graph g[name='Shapes$Listeners.tick'] rect").getDomAttribute("fill"))
        .contains("--up");
  }

  @Test
  void benchmarkIsComparedPerOperation() throws IOException {
    open(asBenchmark(400), "--base", asBenchmark(100));

    assertThat(texts("#changes tbody tr"))
        .allMatch(row -> row.contains("B/op") && row.endsWith("shrank"));
    assertThat(find("#caveats").getText()).contains("400 operations");
    assertThat(find("#graph g[name='all'] rect").getDomAttribute("fill")).contains("--down");
  }

  /** Returns the same allocations, as if JMH had made them in so many operations. */
  private static Path asBenchmark(long operations) throws IOException {
    Pprof.Profile.Builder profile = Tool.parse(Tool.FORMAT_1).toBuilder().clearComment();
    for (String comment : List.of("benchmark: a.B.c", "operations: " + operations)) {
      profile.addComment(profile.getStringTableCount()).addStringTable(comment);
    }
    return Files.write(folder.resolve(operations + ".pb"), profile.build().toByteArray());
  }

  @Test
  void hostileNamesStayText() throws IOException {
    // A class's name cannot have a slash, but a thread's can, and it shows in a path.
    String closing = "</script><script>alert(1)</script>";
    Pprof.Profile.Builder profile = Tool.parse(Tool.FORMAT_1).toBuilder();
    for (int i = 0; i < profile.getStringTableCount(); i++) {
      profile.setStringTable(i, profile.getStringTable(i).replace("работник", closing));
    }
    open(Files.write(folder.resolve("<img src=x>.pb"), profile.build().toByteArray()));

    assertThat(find("h1").getText()).isEqualTo("<img src=x>.pb");
    assertThat(find("#sites").getText()).contains(KnownTruth.HOSTILE_CLASS, KnownTruth.CLASS);
    assertThat(texts("#graph title")).anyMatch(title -> title.startsWith(KnownTruth.HOSTILE_CLASS));
    assertThat(texts("#holders td")).anyMatch(cell -> cell.contains(closing));
    assertThat(texts("img")).isEmpty();
    assertThat(texts("script")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"dark, 'rgba(17, 20, 26, 1)'", "light, 'rgba(246, 247, 249, 1)'"})
  void followsTheReadersColourScheme(String scheme, String background) throws Exception {
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    open(series);
    frame("all", share -> share > 0.99);

    assertThat(find("body").getCssValue("background-color")).isEqualTo(background);
    Path screenshots = Files.createDirectories(Path.of("target/screenshots"));
    Files.write(screenshots.resolve(scheme + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }
}

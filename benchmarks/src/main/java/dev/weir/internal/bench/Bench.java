package dev.weir.internal.bench;

import dev.weir.internal.store.algorithm.Bounds;
import dev.weir.internal.support.Counts;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Spelling;
import dev.weir.testkit.RedisCluster;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command behind {@code scripts/bench}. */
@Command(
    name = "scripts/bench",
    description =
        "Races Weir and its peers on a Redis of its own, and updates docs/performance.md.",
    showDefaultValues = true,
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  @Parameters(paramLabel = "SECTION", description = "What to run.")
  private List<Section> sections = Section.ALL;

  @Option(names = "--workloads", split = ",", paramLabel = "NAME", description = "Which rows.")
  private List<Workload> workloads = Section.workloads();

  @Option(names = "--contenders", split = ",", paramLabel = "NAME", description = "Who runs.")
  private List<Contender> contenders = Contender.ALL;

  @Option(names = "--rounds", description = "Timed turns of each contender.")
  private int rounds = 7;

  @Option(names = "--time", defaultValue = "800ms", description = "The length of a turn.")
  private Duration time = Duration.ZERO;

  @Option(
      names = "--warm-up",
      paramLabel = "<time>",
      defaultValue = "6s",
      description = "The length of the untimed turn that all sections share.")
  private Duration warmUp = Duration.ZERO;

  @Option(names = "--help", usageHelp = true, description = "Prints this.")
  boolean help;

  private Bench() {}

  /** Exits with 1 if a workload was void, and with 2 for a mistake in the arguments. */
  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .registerConverter(
                Workload.class, by(it -> Spelling.choose("workload", it, Section.workloads())))
            .registerConverter(Section.class, by(it -> Spelling.choose("section", it, Section.ALL)))
            .registerConverter(
                Contender.class, by(it -> Spelling.choose("contender", it, Contender.ALL)))
            .registerConverter(
                Duration.class,
                by(it -> Duration.ofMillis(Bounds.millis("a turn", Durations.parse(it)))))
            .registerConverter(int.class, by(it -> Counts.between(1, 1000, it)))
            .execute(arguments));
  }

  @Override
  public Integer call() {
    List<Runnable> updates = new ArrayList<>();
    try (RedisServer server = RedisServer.start()) {
      Servers single = new Servers(List.of(server));
      try (Race race = new Race(single)) {
        race.run(
            Section.MANY_KEYS,
            chosen(List.of(Contender.WEIR, Contender.REDISSON, Contender.BUCKET4J)),
            1,
            warmUp);
        for (Section section : sections) {
          Result result = section.nodes() == 1 ? run(section, race) : runOnCluster(section);
          if (result.isVoid()) {
            return 1;
          }
          String markdown = result.table() + "\n" + conditions(single);
          updates.add(() -> Page.PERFORMANCE.replace(section.name(), markdown, result.rows()));
        }
      }
      System.out.println("\n" + conditions(single));
    }
    if (contenders.containsAll(Contender.ALL) && workloads.containsAll(Section.workloads())) {
      updates.forEach(Runnable::run);
    }
    return 0;
  }

  private record Result(String table, List<Page.Row> rows, boolean isVoid) {}

  private Result runOnCluster(Section section) {
    try (RedisCluster cluster = RedisCluster.start(section.nodes());
        Race race = new Race(new Servers(cluster.nodes()))) {
      return run(section, race);
    }
  }

  private Result run(Section section, Race race) {
    StringBuilder table = new StringBuilder(Standings.HEADER);
    List<Page.Row> rows = new ArrayList<>();
    System.out.printf("%n%s%n%s", section, table);
    for (Section.Heat heat : section.heats()) {
      if (!workloads.contains(heat.workload())) {
        continue;
      }
      List<Contender> field = chosen(heat.contenders());
      race.run(heat.workload(), field, 1, time);
      Standings standings = race.run(heat.workload(), field, rounds, time);
      String lines = standings.rows(heat.title());
      System.out.print(lines);
      table.append(lines);
      if (standings.isVoid()) {
        return new Result(table.toString(), rows, true);
      }
      if (field.equals(heat.contenders()) && heat.target().isPresent()) {
        rows.add(
            new Page.Row(
                "Redis: " + heat.title(),
                standings.ratio(field.get(0)).orElseThrow(),
                heat.target().getAsDouble()));
      }
    }
    return new Result(table.toString(), rows, false);
  }

  private List<Contender> chosen(List<Contender> field) {
    return field.stream().filter(contenders::contains).toList();
  }

  private String conditions(Servers redis) {
    return "Java %s, %s processors, Redis %s on loopback; median of %s rounds of %s."
        .formatted(
            Runtime.version(),
            Runtime.getRuntime().availableProcessors(),
            redis.version(),
            rounds,
            Durations.format(time.toMillis()));
  }

  private static <T> ITypeConverter<T> by(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }
}

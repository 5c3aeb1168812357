package dev.weir.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.address.Address;
import dev.weir.internal.address.Proxies;
import dev.weir.internal.address.Range;
import dev.weir.internal.algorithm.Algorithm;
import dev.weir.internal.algorithm.Quota;
import dev.weir.internal.request.Paths;
import dev.weir.internal.request.PlainRequest;
import dev.weir.internal.request.UrlEncoded;
import dev.weir.internal.rules.Route;
import dev.weir.internal.rules.Router;
import dev.weir.internal.text.Durations;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded runs of Weir's own parsers on texts made of the pieces of their grammars. */
class FuzzTest {
  private final Random random = new Random(1);

  @Test
  void aRateIsRefusedByNameOrReadsBackAsPrinted() {
    Function<String, Quota> parser =
        text -> Rates.parse(text, Algorithm.FIXED_WINDOW, Optional.empty());

    assertThat(
            accepted(
                texts(4, "1~5~0~000~,~.~-~_~ ~/~1/~ per ~r~s~m~M~h~d~99999999999~é~\n"), parser))
        .hasSizeGreaterThan(20)
        .allSatisfy(
            quota ->
                assertThat(
                        parser.apply(
                            quota.permits() + "/" + Durations.formatPeriod(quota.period())))
                    .isEqualTo(quota));
  }

  @Test
  void aRouteIsRefusedByNameOrMatchesItsOwnPath() {
    assertThat(accepted(texts(6, "/~/~/a~b~*~**~{id}~{~}~.~%~;~GET ~ ~\n~é~:"), Route::parse))
        .hasSizeGreaterThan(200)
        .allSatisfy(
            route -> {
              Router<Route> router = new Router<>();
              router.add(route, route);
              assertThat(router.find("GET", route.segments())).as("%s", route).hasSize(1);
            });
  }

  @ParameterizedTest
  @CsvSource({"X-Forwarded-For, 192.0.2.7", "Forwarded, 'for=\"192.0.2.7:80\";host=\"a,b\"'"})
  void nothingThatAClientWritesChangesWhatItsProxySays(String header, String hop) {
    Proxies proxies = new Proxies(List.of(Range.parse("10.0.0.0/8")), header, 64);
    Function<String, String> client =
        line -> proxies.client(new PlainRequest("GET /").from("10.0.0.1").header(header, line));

    for (String junk : texts(9, "for=~\"~\\~,~;~ ~[~]~:~::~.~%~1~ffff~10.1.1.1~203.0.113.1~é")) {
      assertThat(client.apply(junk + ", " + hop)).as(junk).isEqualTo("192.0.2.7");
      assertThat(Address.parse(client.apply(junk).replace("/64", ""))).as(junk).isNotNull();
    }
  }

  @Test
  void aFormFieldSurvivesWhateverStandsBesideIt() {
    for (String junk : texts(8, "%~%4~%41~%zz~%-1~%C3~+~=~&~;~/~.~a~é~€~😀")) {
      String form = junk + "&k=" + URLEncoder.encode(junk, UTF_8) + "&" + junk;

      assertThat(UrlEncoded.values(form, "k", UTF_8)).containsExactly(junk);
      assertThat(Paths.readings(new PlainRequest("GET /" + junk)))
          .allSatisfy(path -> assertThat(path).doesNotContain(""));
    }
  }

  private List<String> texts(int mostPieces, String separatedByTildes) {
    String[] pieces = separatedByTildes.split("~", -1);
    return Stream.generate(
            () ->
                random
                    .ints(1 + random.nextInt(mostPieces), 0, pieces.length)
                    .mapToObj(i -> pieces[i])
                    .collect(Collectors.joining()))
        .limit(10_000)
        .toList();
  }

  private static <T> List<T> accepted(List<String> texts, Function<String, T> parser) {
    return texts.stream()
        .<T>mapMulti(
            (text, results) -> {
              try {
                results.accept(parser.apply(text));
              } catch (IllegalArgumentException refused) {
                assertThat(refused)
                    .as(text)
                    .isExactlyInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("\"")
                    .hasMessageNotContaining("\n");
              }
            })
        .toList();
  }
}

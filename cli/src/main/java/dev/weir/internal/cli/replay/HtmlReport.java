package dev.weir.internal.cli.replay;

import static dev.weir.internal.cli.replay.TextReport.format;
import static dev.weir.internal.support.Quoting.html;

import dev.weir.internal.cli.logs.BadLines;
import dev.weir.internal.support.Durations;
import dev.weir.internal.support.Resources;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A report as one page, without scripts or links. People pass it around, so it shows no secrets.
 */
public final class HtmlReport {
  private HtmlReport() {}

  /** The page for a replay through a rules file of this name. */
  public static String of(Report report, String rules) {
    StringBuilder body = new StringBuilder(paragraphs(List.of(TextReport.headline(report))));
    body.append(paragraphs(List.of("Rules: " + rules)))
        .append(paragraphs(TextReport.inputs(report)));
    body.append(chart(report.timeline()));
    for (Report.Limit limit : report.limits()) {
      body.append("<section><h2>").append(html(TextReport.title(limit))).append("</h2>");
      body.append(paragraphs(TextReport.facts(limit))).append("<table>");
      limit
          .offenders()
          .forEach(
              row ->
                  body.append(
                      format(
                          "<tr><td>%s<td>%s refused",
                          html(row.masked()), TextReport.refusals(row))));
      body.append("</table></section>\n");
    }
    body.append(paragraphs(TextReport.caveats(report, BadLines.Example::place)));
    return Resources.text(HtmlReport.class, "report.html").replace("<!--body-->", body);
  }

  private static String chart(Timeline timeline) {
    long peak = Math.max(1, Arrays.stream(timeline.requests).max().orElse(0));
    return format(
        "<section><svg viewBox=\"0 0 %d 100\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"Timeline\">"
            + "<path class=\"allowed\" d=\"%s\"/><path class=\"refused\" d=\"%s\"/></svg>%s"
            + "<p>Requests in each %s, at most %,d. <span class=\"refused\">Refused</span> ones are at the foot. Times are in UTC.</p></section>\n",
        timeline.slices(),
        bars(timeline.requests, peak),
        bars(timeline.refused, peak),
        axis(timeline),
        Durations.format(timeline.sliceMillis),
        peak);
  }

  private static String axis(Timeline timeline) {
    StringBuilder axis = new StringBuilder("<div class=\"axis\">");
    long span = timeline.slices() * timeline.sliceMillis;
    for (TimeAxis.Tick tick : TimeAxis.ticks(timeline.start, span)) {
      axis.append(
          format(
              "<time style=\"left:%.2f%%\">%s</time>",
              100.0 * (tick.time() - timeline.start) / span, tick.label()));
    }
    return axis + "</div>";
  }

  private static String bars(long[] counts, long peak) {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0) {
        path.append(format("M%d 100v-%.2fh.85V100z", i, 100.0 * counts[i] / peak));
      }
    }
    return path.toString();
  }

  private static String paragraphs(List<String> texts) {
    return texts.stream().map(text -> "<p>" + html(text) + "</p>\n").collect(Collectors.joining());
  }
}

package io.accio.engine.explain;

import io.accio.engine.explain.ExplainOutline.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Draws the pushdowns one below another. Rows run right into the local query, and keys run down
 * lanes on the left, so no arrow ever passes behind a box.
 */
final class ExplainGraph {
  private static final int LINE = 18;
  private static final int PADDING = 12;
  private static final int GAP = 14;
  private static final int LANE = 18;
  private static final int BOX_WIDTH = 500;
  private static final int BOX_CHARACTERS = 64;
  private static final int ARROW_LENGTH = 250;
  private static final int LOCAL_WIDTH = 150;
  private static final int HEAD = 10;
  private static final int CORNER = 8;

  private record Box(Step step, int top, int height) {
    int middle() {
      return top + height / 2;
    }

    int bottom() {
      return top + height;
    }
  }

  private final ExplainOutline outline;
  private final HtmlBuilder page;
  private final List<Box> boxes = new ArrayList<>();
  private final List<Box> senders;
  private final int left;

  ExplainGraph(ExplainOutline outline, HtmlBuilder page) {
    this.outline = outline;
    this.page = page;
    int top = 1;
    for (Step step : outline.pushdowns()) {
      int lines = Math.max(2 + step.keys().size(), step.dependsOn().size());
      Box box = new Box(step, top, lines * LINE + 2 * PADDING);
      boxes.add(box);
      top = box.bottom() + GAP;
    }
    senders = boxes.stream().filter(box -> !receivers(box).isEmpty()).toList();
    left = senders.isEmpty() ? 1 : (senders.size() + 1) * LANE;
  }

  void draw() {
    int height = boxes.isEmpty() ? 4 * LINE : boxes.get(boxes.size() - 1).bottom();
    int localLeft = boxes.isEmpty() ? 1 : left + BOX_WIDTH + ARROW_LENGTH;
    int width = localLeft + LOCAL_WIDTH + 1;
    page.add(
        "<svg role='img' aria-label='Graph' width='%d' viewBox='0 0 %d %d'>",
        width, width, height + 1);
    senders.forEach(this::keyArrows);
    for (Box box : boxes) {
      if (outline.local().dependsOn().contains(box.step().name())) {
        rowArrow(box, localLeft);
      }
      pushdown(box);
    }
    local(new Box(outline.local(), 1, height - 1), localLeft);
    page.add("</svg>");
  }

  private void pushdown(Box box) {
    Step step = box.step();
    open(box, boxes.indexOf(box), left, BOX_WIDTH);
    int baseline = box.top() + PADDING + LINE - 5;
    line("name", baseline, step.name());
    line("plain", baseline + LINE, step.subject());
    for (int key = 0; key < step.keys().size(); key++) {
      line("keys", baseline + (key + 2) * LINE, step.keys().get(key));
    }
    page.add("</a>");
  }

  private void line(String style, int baseline, String text) {
    page.add(
        "<text class='%s' x='%d' y='%d'>%s<title>%s</title></text>",
        style, left + PADDING, baseline, HtmlBuilder.shortened(text, BOX_CHARACTERS), text);
  }

  private void local(Box box, int x) {
    open(box, boxes.size(), x, LOCAL_WIDTH);
    List<String> lines = new ArrayList<>(List.of(box.step().name(), box.step().subject()));
    lines.addAll(box.step().output());
    int baseline = box.middle() - (lines.size() - 1) * LINE / 2 + 4;
    for (int index = 0; index < lines.size(); index++) {
      page.add(
          "<text class='%s middle' x='%d' y='%d'>%s</text>",
          index == 0 ? "name" : "plain",
          x + LOCAL_WIDTH / 2,
          baseline + index * LINE,
          lines.get(index));
    }
    page.add("</a>");
  }

  private void open(Box box, int index, int x, int width) {
    page.add("<a href='#step%d' class='%s'>", index, ExplainPage.colour(outline, box.step()));
    page.add(
        "<rect class='box' x='%d' y='%d' width='%d' height='%d' rx='6'/>",
        x, box.top(), width, box.height());
  }

  private void rowArrow(Box box, int end) {
    int start = left + BOX_WIDTH;
    double thickness = 1 + 1.3 * Math.log10(box.step().rows() + 1.0);
    page.add("<g class='%s'>", ExplainPage.colour(outline, box.step()));
    page.add(
        "<path class='rows' stroke-width='%.1f' d='M%d %dH%d'/>",
        thickness, start, box.middle(), end - HEAD);
    head("fill", end, box.middle(), 4 + thickness / 2);
    List<String> labels = box.step().output();
    for (int index = 0; index < labels.size(); index++) {
      page.add(
          "<text class='%s middle' x='%d' y='%d'>%s</text>",
          index == 0 ? "plain" : "faint",
          (start + end) / 2,
          box.middle() + (index == 0 ? -11 : 20),
          labels.get(index));
    }
    page.add("</g>");
  }

  private void keyArrows(Box sender) {
    int lane = (senders.indexOf(sender) + 1) * LANE - HEAD;
    int exit = sender.bottom() - PADDING;
    int last = exit;
    for (Box receiver : receivers(sender)) {
      // The innermost lane enters highest, so that the arrows into one box do not cross.
      List<Box> inputs = senders.stream().filter(box -> sends(box, receiver)).toList();
      int entry =
          receiver.top() + PADDING + (inputs.size() - 1 - inputs.indexOf(sender)) * LINE + 3;
      page.add(
          "<path class='key' d='M%d %dq0 %d %d %dH%d'/>",
          lane, entry - CORNER, CORNER, CORNER, CORNER, left - HEAD);
      head("key-head", left, entry, 4.5);
      last = entry - CORNER;
    }
    page.add(
        "<path class='key' d='M%d %dH%dq-%d 0 -%d %dV%d'/>",
        left, exit, lane + CORNER, CORNER, CORNER, CORNER, last);
    page.add("<circle class='key-head' cx='%d' cy='%d' r='4'/>", left, exit);
  }

  private void head(String style, int x, int y, double halfWidth) {
    page.add(
        "<path class='%s' d='M%d %dl-%d -%.1fv%.1fz'/>",
        style, x, y, HEAD, halfWidth, 2 * halfWidth);
  }

  private List<Box> receivers(Box sender) {
    return boxes.stream().filter(box -> sends(sender, box)).toList();
  }

  private static boolean sends(Box sender, Box receiver) {
    return receiver.step().dependsOn().contains(sender.step().name());
  }
}

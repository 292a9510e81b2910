"""Ways to carry one stream into an MP4. Each takes a packet and returns the packets to write."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import cast

import av
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.filter import Graph
from av.stream import Stream

from corpus.media.probing import HDR_TRANSFERS

LONGEST_SIDE = 1280
PICTURE_CLOCK = Fraction(1, 90_000)
TURNS = {
    90: [("transpose", "cclock")],
    180: [("hflip", ""), ("vflip", "")],
    270: [("transpose", "clock")],
}

Track = Callable[[av.Packet], Iterable[av.Packet]]


def copied(stream: Stream, output: OutputContainer) -> Track:
    target = output.add_stream_from_template(stream)
    # H.264's SEI messages hold encoder banners, camera notes and closed captions.
    cleaner = "filter_units=remove_types=6" if stream.type == "video" else "null"
    clean = BitStreamFilterContext(cleaner, stream, target)

    def carry(packet: av.Packet) -> Iterator[av.Packet]:
        if packet.size:
            for cleaned in clean.filter(packet):
                cleaned.time_base, cleaned.stream = stream.time_base, target
                yield cleaned

    return carry


def encoded_picture(stream: av.VideoStream, output: OutputContainer, first: av.VideoFrame) -> Track:
    stream.cctx.thread_type = "AUTO"
    rate = min(stream.guessed_rate or Fraction(30), Fraction(60))
    graph, width, height = upright(stream, first, LONGEST_SIDE)
    target = output.add_stream(
        "libx264", rate, {"preset": "veryfast", "crf": "20", "forced-idr": "1"},
        width=width, height=height, pix_fmt="yuv420p", time_base=PICTURE_CLOCK,
    )  # fmt: skip
    codec = target.cctx
    codec.gop_size = max(round(2 * rate), 1)  # seeking decodes at most two seconds
    codec.colorspace = codec.color_primaries = codec.color_trc = 1  # BT.709
    clean = BitStreamFilterContext("filter_units=remove_types=6", "h264")
    last = -1

    def carry(packet: av.Packet) -> Iterator[av.Packet]:
        nonlocal last
        written = []
        for frame in stream.decode(packet):
            # Frames keep their own times, since phones and browsers record at a varying rate.
            seconds = last * PICTURE_CLOCK + 1 / rate if frame.time is None else frame.time
            last = max(round(seconds / PICTURE_CLOCK), last + 1)
            graph.vpush(frame)
            shown = graph.vpull()
            shown.pts, shown.time_base = last, PICTURE_CLOCK
            shown.pict_type = av.video.frame.PictureType.NONE
            written += target.encode(shown)
        for encoded in written if packet.size else written + target.encode():
            for cleaned in clean.filter(encoded):
                cleaned.time_base, cleaned.stream = PICTURE_CLOCK, target
                cleaned.duration = round(1 / rate / PICTURE_CLOCK)
                yield cleaned

    return carry


def encoded_sound(stream: av.AudioStream, output: OutputContainer) -> Track:
    rate = 44_100 if stream.cctx.rate == 44_100 else 48_000
    layout = "mono" if stream.cctx.channels == 1 else "stereo"
    target = cast(av.AudioStream, output.add_stream("aac", rate, layout=layout, bit_rate=128_000))
    graph = Graph()
    graph.link_nodes(
        graph.add_abuffer(template=stream),
        # Fill gaps with silence, so that sound stays in step with the picture.
        graph.add("aresample", f"{rate}:async=1"),
        graph.add("aformat", f"sample_fmts=fltp:channel_layouts={layout}"),
        graph.add("abuffersink"),
    ).configure()

    def carry(packet: av.Packet) -> Iterator[av.Packet]:
        for frame in stream.decode(packet) if packet.size else [*stream.decode(packet), None]:
            graph.push(frame)
            try:
                while True:
                    yield from target.encode(cast(av.AudioFrame, graph.pull()))
            except BlockingIOError, EOFError:
                continue
        if not packet.size:
            yield from target.encode()

    return carry


def upright(stream: av.VideoStream, frame: av.VideoFrame, longest: int) -> tuple[Graph, int, int]:
    """A filter that gives frames the right way up, in square pixels and ordinary colours."""
    width, height = frame.width * float(stream.sample_aspect_ratio or 1), float(frame.height)
    shrink = min(1, longest / max(width, height))
    width, height = (max(2, 2 * round(side * shrink / 2)) for side in (width, height))
    scale = f"{width}:{height}:out_color_matrix=bt709:out_range=tv"
    if stream.cctx.color_trc in HDR_TRANSFERS:
        scale += ":out_primaries=bt709:out_transfer=bt709:intent=perceptual"
    turn = frame.rotation % 360
    steps = [("scale", scale), ("format", "yuv420p")]
    steps += [*TURNS.get(turn, []), ("setsar", "1"), ("sidedata", "mode=delete")]
    graph = Graph()
    graph.link_nodes(
        graph.add_buffer(template=stream),
        *(graph.add(name, arguments or None) for name, arguments in steps),
        graph.add("buffersink"),
    ).configure()
    return (
        (graph, int(height), int(width)) if turn in (90, 270) else (graph, int(width), int(height))
    )

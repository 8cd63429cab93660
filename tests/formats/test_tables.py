import csv
import io

import pytest

import virgule
from virgule.languages.signs import Mark

LABELS = {"well": Mark.COMMA}


@pytest.mark.parametrize(
    "table",
    [
        "start\tend\ttext\n0\t2750\t{}\n2800\t6750\t{}\n",
        "Start;End;Text\r\n0;2,75;{}\r\n;;\r\n2,8;6,75;{}\r\n",
        'Talk of May\n\n"START","END","TEXT"\n"0","2,750","{}"\n"2,800","6,750","{}"\n',
        "sep=|\nText|Start time|End time\n{}|00:00.000|00:02.750\n{}|00:02.800|00:06.750",
        "id\tstart\tend\ttext\t\n7\t0.0\t2750.0\t{}\t\n8\t2800.0\t6750.0\t{}\t\n",
        "0.0\t2.75\t{}\n2.8\t6.75\t{}\n",
    ],
)
def test_tables_as_people_save_them(restored, table):
    transcript = restored(table.format("well we left", "at noon"), **LABELS)
    assert transcript.render() == table.format("Well, we left", "at noon.")
    assert [(s.start, s.end) for s in transcript.result.sentences] == [(0, 6.75)]


def test_a_new_comma_does_not_break_its_cell(restored):
    output = restored('start,end,text,note\n0,900,well we "left",x\n900,1800,at noon,y\n', **LABELS)
    assert list(csv.reader(io.StringIO(output.render())))[1:] == [
        ["0", "900", 'Well, we "left"', "x"],
        ["900", "1800", "at noon.", "y"],
    ]


@pytest.mark.parametrize("quote", ['""', '\\"'])
def test_both_of_whisper_cpps_escapes(restored, quote):
    table = f'start,end,text\n0,900," {{}} said {quote}no{quote}{{}}"\n'
    transcript = restored(table.format("we", ""))
    assert transcript.result.text == 'We said "no".'
    assert transcript.render() == table.format("We", ".")


def test_a_stray_quote_in_whispers_tsv_merges_no_rows(restored):
    table = 'start\tend\ttext\n0\t900\t"{} left\n900\t1800\tat noon"{}\n'
    transcript = restored(table.format("we", ""))
    assert transcript.result.text == '"We left at noon".'
    assert transcript.render() == table.format("We", ".")


def test_rows_of_other_recordings_do_not_run_together(restored):
    table = "file,start,end,text\na.wav,0,1.5,{}\nb.wav,0,2.5,{}\n"
    assert restored(table.format("we left", "at noon")).render() == table.format(
        "We left.", "At noon."
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [("soon,900,we", "line 3: cannot read the time 'soon'"), ("0,9,yes, we", "line 3: .* 4 cells")],
)
def test_a_broken_row_gets_its_line_and_cause(restored, row, cause):
    with pytest.raises(virgule.InputError, match=cause):
        restored(f"start,end,text\n0,900,we\n{row}\n")


def test_a_console_log_keeps_its_other_lines(restored):
    log = (
        "whisper_init_state: kv self size = 6.29 MB\n\n"
        "[00:00:00.000 --> 00:00:02.000]   {} [SPEAKER_TURN]\n"
        "[00:00:02.000 --> 00:00:04.000]   {}\n\n"
        "whisper_print_timings:    total time = 900.00 ms\n"
    )
    assert restored(log.format("we left", "at noon")).render() == log.format("We left.", "At noon.")


@pytest.mark.parametrize(
    "times",
    [
        "[{}.00 - {}.50]",
        "({}.0s, {}.5s):",
        "00:00:0{}.000 – 00:00:0{}.500",
        "{}.00\u00a0-\u00a0{}.50:\u00a0",
        "  {}.00  ->   {}.50",
        "\x1b[32m{}.00 - {}.50:",
    ],
)
def test_times_as_a_users_own_script_prints_them(restored, times):
    lines = f"{times.format(0, 2)} {{}}\n{times.format(3, 6)} {{}}\n"
    transcript = restored(lines.format("well we left", "at noon"), **LABELS)
    assert transcript.render() == lines.format("Well, we left", "at noon.")
    assert [(s.start, s.end) for s in transcript.result.sentences] == [(0, 6.5)]


def test_a_start_in_parentheses_is_a_time(restored):
    transcript = restored("(0:00) we left\n(0:03) at noon\n")
    assert transcript.render() == "(0:00) We left\n(0:03) at noon.\n"
    assert transcript.result.words[2].start == 3


def test_an_audio_files_name_is_an_id(restored):
    lines = "clips/a.wav {}\nclips/b.wav {}\n"
    assert restored(lines.format("we left", "go")).render() == lines.format("We left.", "Go.")


@pytest.mark.parametrize(("start", "joint"), [("2000", ""), ("2400", " ")])
def test_a_row_continues_a_word_only_with_no_space_and_no_pause(restored, start, joint):
    table = f'start,end,text\n0,900," we met"\n900,2000," the bee"\n{start},3000,"keeper here"\n'
    assert restored(table).result.text == f"We met the bee{joint}keeper here."


def test_times_as_a_data_frame_writes_them(restored):
    (sentence,) = restored(
        "start,end,text\n5E-01,NaN,we left\nNaN,2.5E+00,at noon\n"
    ).result.sentences
    assert (sentence.start, sentence.end) == (0.5, 2.5)


def test_two_bare_numbers_are_times_only_where_lines_go_on_from_each_other(restored):
    assert restored("0.0 2.5 we left\n2.5 6.5 at noon\n6.5 7.0 today\n").format == "whisper-console"
    assert restored("1.5 2.5 cups of rice\n3.0 4.5 cups of water\n").format == "txt"

import io
import zipfile

import openpyxl
import pytest

import movetag


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'Title,Abstract\nT,"It rose, a lot."\n',
        'TITLE , Abstract Note \nT, "It rose, a lot."\n,\n\n',
        "sep=;\nTitle;Abstract;\nT;It rose, a lot.;\n;;\n",
        "Article Title\tAB\nT\tIt rose, a lot.\n",
        "Title|abstract_text\nT|It rose, a lot.",
        'Searched in,Abstract\n"Two\nlines"\nYear,Title,Abstract\n1,T,"It rose, a lot."\n',
        'Title,Abstract\nT,"It rose, a lot."\nTitle,Abstract\n',
        pytest.param(
            workbook(
                [["Notes"]], [[], [None, "Title", "ABSTRACT"], [None, "T", "It rose, a lot."]]
            ),
            id="xlsx",
        ),
    ],
)
def test_the_abstract_column_is_found(read, content):
    assert [(r.title, r.abstract, r.error) for r in read("a.csv", content)] == [
        ("T", "It rose, a lot.", None)
    ]


def test_one_column_needs_no_quotes(read):
    assert read("a.csv", "abstract\nIt rose, a lot.\n")[0].abstract == "It rose, a lot."


def test_column_overrides(read):
    assert read("a.csv", "Abstract,My text\nA,B\n", column="my text")[0].abstract == "B"
    with pytest.raises(movetag.InputError, match="'body'. The columns are: 'Abstract', 'My text'"):
        read("a.csv", "Abstract,My text\nA,B\n", column="body")


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_pubmeds_csv_names_the_export_to_use(read, name):
    with pytest.raises(movetag.InputError, match="'PMID', 'Title', 'Citation'.*Format: PubMed"):
        read(name, "PMID,Title,Citation\n1,T,C\n")


def test_a_publication_type_is_not_a_header(read):
    with pytest.raises(movetag.InputError, match="'Title', 'Type', 'Year'.*--column"):
        read("a.csv", "Title,Type,Year\nT,Abstract,2020\nU,Article,2021\n")


@pytest.mark.parametrize("row, cause", [('A,"It rose', "quote"), ("A,It rose, a lot", "3 cells")])
def test_a_broken_row_spoils_no_other(read, row, cause):
    broken, *rest = read("a.csv", f'Title,Abstract\n{row}\nB,b\nC,"c\nd"\nE,e\n')
    assert broken.place == "a.csv:2" and cause in broken.error
    assert [(r.place, r.abstract) for r in rest] == [
        ("a.csv:3", "b"),
        ("a.csv:4", "c\nd"),
        ("a.csv:6", "e"),
    ]


def test_a_file_full_of_stray_quotes_is_refused(read):
    with pytest.raises(movetag.InputError, match="too many quotes"):
        read("a.csv", "Title,Abstract\n" + 'x","y\n' * 500)


def test_tab_files_that_quote_nothing(read):
    records = read("a.txt", 'PT\tTI\tAB\nJ\t"Hi" there\ta\nJ\t"Open\tb\nJ\tShut"\tc\n')
    assert [r.title for r in records] == ['"Hi" there', '"Open', 'Shut"']


def test_every_column_is_kept(read):
    [record] = read("a.csv", f"A,A,,Abstract,Refs\n1,2,3,x,{'r' * 200_000}\n")
    assert [name for name, _ in record.fields] == ["A", "A (2)", "column 3", "Abstract", "Refs"]


def test_every_sheet_with_abstracts_is_read(read):
    content = workbook([["PMID", "Abstract"], [12.0, "A_x000D_"]], [["Abstract"], [], ["B"]])
    assert [(r.id, r.abstract, r.place) for r in read("a.xlsx", content)] == [
        ("12", "A", "a.xlsx[Sheet1]:2"),
        ("2", "B", "a.xlsx[Sheet2]:3"),
    ]


def test_a_workbook_that_expands_too_far_is_refused(read):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 5_000_000)
    with pytest.raises(movetag.InputError, match="expands more than"):
        read("a.xlsx", file.getvalue())

"""One value for the spellings of an institution, a country, a keyword or a venue."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkcast.reading.bibliographic.institutions import places
from linkcast.reading.bibliographic.keywords import keyword_key, split_abbreviation, usual_by
from linkcast.reading.bibliographic.papers import read_paper_files

# Each list is one institution, and no two lists are.
INSTITUTIONS = [
    [
        "Univ Calif Davis, Dept Stat, Davis, CA 95616 USA",
        "Department of Statistics, University of California, Davis, 95616, CA, United States",
        "UC Davis",
        "Dept. of Stat., California Univ., Davis, CA, USA",
        "University of California at Davis",
    ],
    ["Univ Calif Berkeley, Berkeley, CA USA", "University of California, Berkeley"],
    ["Univ Washington, Seattle, WA USA", "University of Washington", "Washington Univ., Seattle"],
    ["Washington Univ, St Louis, MO USA", "Washington University School of Medicine"],
    ["MIT", "M.I.T.", "MIT Media Lab", "Massachusetts Inst. of Technology, Cambridge, MA"],
    ["MIT, Pune, India"],
    [
        "Univ. of Oslo",
        "Dept of Physics, Oslo University",
        "Universitetet i Oslo",
        "UNIV OSLO, OSLO, NORWAY",
        "1Centre for Tides at the University of Oslo, Norway. Electronic address: a@example.org.",
    ],
    ["Oslo University Hospital, Oslo, Norway", "Oslo Univ Hosp, Dept Surg, Oslo, Norway"],
    ["TU Graz", "Graz Univ Technol, Graz, Austria", "Technische UniversitÃ¤t Graz"],
    ["University of Graz", "Universität Graz, Graz, Steiermark, AT"],
    ["Ohio State Uinversity", "The Ohio State University Medical Center, Columbus, Ohio."],
    ["Ohio University", "Ohio University Smith School of Law", "Students at Ohio University"],
    ["Univ Osnabrueck UOS, Germany", "University of Osnabrück"],
    ["University of Texas, Houston, TX, USA"],
    ["University of Texas, Galveston, TX, USA"],
    ["American University in Cairo"],
    ["American University, Washington, DC, USA"],
    ["Northeastern Univ, Boston, MA USA"],
    ["Northeastern University, Shenyang, China"],
    ["University of York, UK"],
    ["York University, Toronto, ON, CA", "York University"],
    ["Indian Inst Technol, Dept Phys, Kanpur 208016, Uttar Pradesh, India", "IIT Kanpur"],
    ["Indian Institute of Technology, Roorkee, India"],
    ["Ministry of Health, Nairobi, Kenya"],
    ["Ministry of Health, Lima, Peru"],
    ["National Cancer Institute, Bethesda, MD", "NCI"],
    ["National Cancer Institute, Cairo, Egypt"],
    ["Apple Inc", "Apple Research"],
    ["Apple Valley Clinic"],
    ["University Hospital, Basel, Switzerland", "Univ Hosp Basel, Basel, Switzerland"],
    ["Shanghai Jiaotong University", "Shanghai Jiao Tong Univ, Shanghai, Peoples R China"],
    ["Tidewater Optics, Inc., Salem, OR, USA", "Tidewater Optics Inc, Salem, OR USA"],
    ["Texas A&M University", "Texas A &amp; M Univ, College Stn, TX 77843 USA"],
    ["Pennsylvania State University, University Park, PA", "Penn State Univ"],
]


def test_spellings_of_one_institution_have_one_key_and_others_another():
    keys = [[[place.key for place in places(text)] for text in own] for own in INSTITUTIONS]
    for spellings, own in zip(INSTITUTIONS, keys, strict=True):
        assert own == [[own[0][0]]] * len(own), spellings
    assert len({own[0][0] for own in keys} - {""}) == len(keys)


@pytest.mark.parametrize(
    ("address", "country"),
    [
        ("Univ Leeds, Leeds LS2 9JT, W Yorkshire, England", "United Kingdom"),
        ("Fudan Univ, Shanghai 200433, Peoples R China", "China"),
        ("Lingnan Univ, Hong Kong, Peoples R China", "Hong Kong"),
        ("Koç University, Istanbul, Turkey", "Türkiye"),
        ("Ajou University, Suwon, Korea, Republic of", "South Korea"),
        ("Emory University, Atlanta, Georgia", "United States"),
        ("Ilia State University, Tbilisi, Georgia", "Georgia"),
        ("Tidewater Optics, Fresno, CA", "United States"),
        ("Tidewater Optics, Guelph, ON, CA", "Canada"),
        ("Tidewater Optics, Toronto, CA", "Canada"),
        ("Tidewater Optics, Newark, DE", "United States"),
        ("Tidewater Optics, Ulm, DE", "Germany"),
        ("Tidewater Optics, Santa Fe, New Mexico 87501. a@example.org", "United States"),
        ("Tidewater Optics, Sydney, New South Wales", "Australia"),
        ("Tidewater Optics, Arima, Trinidad and Tobago", "Trinidad and Tobago"),
        ("University of Victoria", ""),
        ("University of Georgia", ""),
    ],
)
def test_countries(address, country):
    assert [place.country for place in places(address)] == [country]


@pytest.mark.parametrize(
    ("address", "names"),
    [
        ("Department of Physics", []),
        ("Dept of Physics, Bergen, Norway", []),
        ("School of Computing, Leeds, UK", []),
        ("Independent researcher", []),
        ("NA", []),
        ("Inria and Aalto University", ["Inria", "Aalto University"]),
        ("Ulm University, Germany and Tidewater Ltd, UK", ["Ulm University", "Tidewater Ltd"]),
        ("Ulm University; Aalto University", ["Ulm University", "Aalto University"]),
        ("Wuhan University of Science and Technology", None),
        ("Brigham and Women's Hospital", None),
    ],
)
def test_an_address_names_any_number_of_institutions(address, names):
    found = [place.institution for place in places(address) if place.institution]
    assert found == ([address] if names is None else names)


PIECES = ["Univ", "of", " and ", ",", ";", "(", ")", "USA", "CA", "Dept", ". ", "/", "1", "@", " "]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=9).map(" ".join))
def test_any_text_is_an_address_and_a_keyword(text):
    assert all(place.institution or place.country for place in places(text))
    assert " " not in keyword_key(split_abbreviation(text)[0])


def test_keywords():
    groups = [
        ["Neural Networks", "neural-network", "NEURAL NETWORK (NN)", "NNs (neural networks)"],
        ["case studies", "Case Study"],
        ["analyses", "analysis"],
        ["UAVs", "UAV", "UAVS"],
        ["mice", "Mouse"],
        ["Wi-Fi", "WiFi"],
        ["tumour localisation", "tumor localization"],
        ["exercises", "exercise"],
        *([word] for word in ("C", "C++", "C#", "GPS", "GP", "AIDS", "aid", "learning", "learn")),
        *([word] for word in ("Mercury (planet)", "Mercury (element)", "Web 2.0", "Web 20")),
    ]
    keys = [{keyword_key(split_abbreviation(word)[0]) for word in own} for own in groups]
    assert [len(own) for own in keys] == [1] * len(groups)
    assert len(set.union(*keys)) == len(groups)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*map(st.sampled_from, ("ab", "xyz", [1.0, 2.0, 3.0]))), max_size=12))
def test_the_usual_value_is_that_of_the_majority_so_far(rows):
    seen = pd.DataFrame(rows, columns=["name", "value", "time"])
    seen = seen.astype({"name": "str", "value": "str", "time": float})
    names, times = pd.Series(list("aaaabbbb")), pd.Series([3.0, 0, 2, 1] * 2)
    expected = []
    for name, time in zip(names, times, strict=True):
        own = [value for n, value, t in rows if n == name and t <= time]
        expected.append(next((value for value in own if 2 * own.count(value) > len(own)), ""))
    assert usual_by(seen, names, times).fillna("").tolist() == expected


TABLE = """id,year,authors,title,affiliations,keywords,venue
1,2018,Ana Roy,A,Univ Tartu,IoT,2018 IEEE 4th Conference on Tides (ICT)
2,2019,Ana Roy,B,"University of Tartu, Estonia",Internet of Things (IoT),J. Tides
3,2020,Bo Lin;Cy Orr,C,Tartu Univ;Tidewater Labs,IoT;sensors,IEEE Conference on Tides 2020
4,2020,Bo Lin,D,"Dept Phys, Tartu Univ",Sensor;sensors,J TIDES
"""


def values(folder, text=TABLE, aliases=None):
    (folder / "papers.csv").write_text(text)
    if aliases:
        (folder / "aliases.csv").write_text(aliases)
    read = read_paper_files([folder / "papers.csv"], aliases=aliases and folder / "aliases.csv")
    rows = read.attributes.assign(id=read.rows["id"].to_numpy()[read.attributes["document"]])
    return {
        n: sorted(map(tuple, own[["id", "value"]].values)) for n, own in rows.groupby("attribute")
    }


def test_only_earlier_papers_tell_a_country_or_what_an_abbreviation_means(tmp_path):
    found, tartu, things = values(tmp_path), "University of Tartu", "Internet of Things"
    assert [value for _, value in found["institution"]] == [tartu] * 2 + ["Tidewater Labs"] + [
        tartu
    ] * 2
    assert found["country"] == [("2", "Estonia"), ("3", "Estonia"), ("4", "Estonia")]
    assert [value for _, value in found["keyword"]] == ["IoT", things, things, "sensors", "sensors"]
    assert [value for _, value in found["venue"]] == ["IEEE Conference on Tides", "J. Tides"] * 2
    header, *lines = TABLE.splitlines()
    assert values(tmp_path, "\n".join([header, *reversed(lines)])) == found


def test_aliases_rename_values_and_move_single_addresses(tmp_path):
    aliases = """alias,name
IoT,Internet of Things
Tidewater Labs,Tartu Univ
"Dept Phys, Tartu Univ",Tartu Observatory
Estonia,Eesti
"""
    found = values(tmp_path, aliases=aliases)
    assert [value for _, value in found["institution"]] == ["Tartu Univ"] * 4 + [
        "Tartu Observatory"
    ]
    assert {value for _, value in found["keyword"]} == {"Internet of Things", "sensors"}
    assert {value for _, value in found["country"]} == {"Eesti"}

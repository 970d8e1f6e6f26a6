"""Invented names for the demo's authors, institutions, journals and papers."""

from itertools import product

import numpy as np

# Given names, and the first and second halves of surnames, in the style of several languages.
NAME_PARTS = (
    (
        "Alice Ben Clara Daniel Edith Frank Grace Henry Imogen Joel Kate Lewis Naomi Owen",
        "Ash Brad Cal Dun Fair Green Hart Kings Lang Mars Oak Pen Red Stan",
        "bourne bury combe croft field ford hurst ley wick worth",
    ),
    (
        "Astrid Bodil Einar Freja Gunnar Hedda Ivar Kaja Leif Maren Nils Signe Tove Viggo",
        "Alm Berg Ceder Dahl Ek Falk Hag Lind Norr Ros Sand Wall",
        "by dal feldt gren holm lund mark qvist stedt vik",
    ),
    (
        "Anke Bruno Dora Emil Frieda Georg Heike Jonas Katrin Lukas Marlene Otto Rike Ulrich",
        "Alten Birken Eichen Falken Hohen Kirsch Lauter Morgen Rothen Stein Tannen Weiden",
        "auer bach brink egger feld hofer kamp meier reuth thal",
    ),
    (
        "Akira Chiyo Daiki Emi Fumiko Haruto Isamu Kaori Makoto Naoki Reiko Sora Takumi Yuna",
        "Aki Fuji Hira Ishi Kawa Kuro Matsu Mizu Naga Oka Shira Taka",
        "bashi guchi hara moto mura saki sawa shima tani yama",
    ),
    (
        "Alba Carlo Dario Elena Fabio Giulia Ilaria Lorenzo Marta Nico Paola Renzo Silvia Tullio",
        "Bell Cant Dor Ferr Gall Lomb Mont Pell Rav Sart Tess Vent",
        "acci andri aresi azzo etti ini ioli one otta ucci",
    ),
    (
        "Aditi Bhavna Chetan Deepa Farhan Gita Harish Isha Kiran Lata Manoj Neha Pranav Ravi",
        "Amba Bora Chand Dev Gokh Hari Jama Kal Mal Nim Sar Vel",
        "dekar gaonkar kar nath pande puri raj wadi wal wani",
    ),
)
INSTITUTIONS = {
    "Norway": "University of Vestervik; Havstad Institute of Technology; University of Solheim",
    "Germany": "University of Altenried; Lindenau Institute of Science; University of Hohenbruck",
    "Italy": "University of Montechiara; Valdoria Institute of Technology; University of Portalba",
    "Japan": "Aozawa University; Kitahama Institute of Technology; Shiromine University",
    "India": "University of Chandrapet; Nilgram Institute of Science; University of Suryanagar",
    "Canada": "University of Port Ellery; Lake Merrow University; Northmere Institute of Science",
    "Brazil": "University of Serra Clara; Rio Dourado University; Vale Alto Institute of Science",
    "Kenya": "University of Mlimani Hills; Ziwani University; Kilele Institute of Technology",
}
# For each field of the demo, in its order: the subject of its journal, and its keywords.
SUBJECTS = {
    "Reef Ecology": "coral bleaching, reef recovery, lagoon salinity, plankton growth, kelp cover, "
    "sponge diversity",
    "Ice and Snow": "glacier retreat, meltwater flow, permafrost thaw, snowpack depth, "
    "fjord circulation, ice calving",
    "Storm Science": "monsoon rainfall, cyclone intensity, cloud formation, drought risk, "
    "deep convection, wind shear",
    "Soils and Crops": "soil erosion, nitrogen uptake, crop rotation, wheat yield, "
    "drip irrigation, reduced tillage",
    "Pollinators": "bee foraging, pollen transport, colony collapse, nectar supply, "
    "orchard pollination, swarm behaviour",
    "Genomes": "gene expression, mutation rate, genome size, alternative splicing, "
    "allele frequency, chromosome repair",
    "Infection": "vaccine uptake, antibody response, herd immunity, outbreak control, "
    "antigen drift, booster timing",
    "Brain and Memory": "working memory, synapse growth, deep sleep, dopamine release, "
    "visual attention, spike timing",
    "Galaxies": "galaxy formation, supernova feedback, quasar luminosity, pulsar timing, "
    "exoplanet migration, orbit decay",
    "Quantum Devices": "qubit coherence, photon loss, spin entanglement, laser cooling, "
    "cavity design, lattice disorder",
    "Energy Storage": "battery ageing, fast charging, electrode design, electrolyte stability, "
    "grid storage, lithium recovery",
    "Robot Systems": "robot locomotion, gripper design, drone navigation, trajectory planning, "
    "torque control, sensor fusion",
    "Language": "machine translation, dialect change, speech rate, sentence parsing, "
    "grammar learning, lexicon size",
    "Trade and Labour": "wage inflation, tariff policy, credit supply, pension reform, "
    "youth unemployment, market entry",
    "Cities": "housing supply, transit access, zoning reform, traffic congestion, rent control, "
    "pedestrian safety",
    "Antiquity": "pottery style, burial practice, bronze working, settlement growth, "
    "temple building, early coinage",
}
JOURNALS = ("Annals of {}", "Advances in {}")
TITLES = (
    *("The effect of {} on {}", "How {} shapes {}", "From {} to {}", "Linking {} and {}"),
    *("A model of {} and {}", "The role of {} in {}", "What {} tells us about {}"),
    *("Estimating {} from {}", "On {} and {}", "Why {} matters for {}"),
)
ENDINGS = (
    *("", ": a survey", ": new evidence", ": a case study", ": theory and experiment"),
    *(": a new method", ": a second analysis", ", revisited", ": ten years of measurement"),
)
AT_HOME = 0.7  # of the authors are at one of the three institutions that are strong in their field


def people(rng: np.random.Generator, count: int) -> list[str]:
    """Distinct names. No surname comes twice until all are used, so that none look alike."""
    surnames = [
        (given.split(), first + second)
        for given, firsts, seconds in NAME_PARTS
        for first, second in product(firsts.split(), seconds.split())
    ]
    order, offset = rng.permutation(len(surnames)), rng.integers(100, size=len(surnames))
    names = []
    for number in range(count):
        lap, place = divmod(number, len(surnames))
        given, surname = surnames[order[place]]
        names.append(f"{given[(offset[place] + lap) % len(given)]} {surname}")
    return names


def affiliations(rng: np.random.Generator, fields: np.ndarray) -> list[str]:
    """An institution and its country for each author of these fields."""
    places = [f"{name}, {land}" for land, own in INSTITUTIONS.items() for name in own.split("; ")]
    strong = rng.integers(len(places), size=(len(SUBJECTS), 3))
    at_home = strong[fields, rng.integers(3, size=len(fields))]
    anywhere = rng.integers(len(places), size=len(fields))
    return [places[n] for n in np.where(rng.random(len(fields)) < AT_HOME, at_home, anywhere)]


def paper(rng: np.random.Generator, mixture: np.ndarray, form: str) -> dict[str, str]:
    """The title, keywords and venue of a paper with these shares of fields and form of title."""
    phrases = np.array([own.split(", ") for own in SUBJECTS.values()])
    chances = np.repeat(mixture + 1e-9, phrases.shape[1])
    keywords = rng.choice(phrases.ravel(), 3, replace=False, p=chances / chances.sum())
    return {
        "title": form.format(*keywords) + rng.choice(ENDINGS),
        "keywords": "; ".join(keywords),
        "venue": rng.choice(JOURNALS).format(list(SUBJECTS)[mixture.argmax()]),
    }

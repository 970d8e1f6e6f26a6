# Institutions whose spellings no rule brings together or tells apart: acronyms, translations,
# campuses and namesakes. A line has the name that is shown, and then other names after " = ".
#
# Case, accents, abbreviations such as Univ, and the order of words need no entry. What follows
# ", " or " at " is a place, which may also stand anywhere later in the address. A name of one word
# counts only in its own country, or in an address without one. Of namesakes, the first is taken.
any:
  - ABB
  - Adobe
  - Alibaba
  - Amazon
  - Apple
  - AstraZeneca
  - AT&T
  - Autodesk
  - Baidu
  - Bell Labs
  - Boeing
  - Bosch = Robert Bosch
  - Ericsson
  - General Electric = GE
  - GlaxoSmithKline = GSK
  - Google
  - Hewlett-Packard = HP
  - Hitachi
  - Huawei
  - IBM = International Business Machines
  - Intel
  - Kitware
  - Meta = Facebook
  - Microsoft
  - Mitsubishi Electric = MERL
  - Motorola
  - NEC
  - Nokia
  - Novartis
  - NTT = Nippon Telegraph and Telephone
  - NVIDIA
  - Oracle
  - Pfizer
  - Philips
  - Qualcomm
  - Samsung
  - Seagate
  - Siemens
  - Sony
  - Tableau
  - Tencent
  - Toshiba
  - Xerox
  - Yahoo
US:
  - Arizona State University = ASU
  - California Institute of Technology = Caltech
  - Carnegie Mellon University = CMU = Carnegie Mellon
  - Centers for Disease Control and Prevention = CDC = Ctr Dis Control & Prevent
  - City University of New York = CUNY
  - Cornell University = Weill Cornell Medicine = Weill Cornell Medical College = Cornell Tech
  - Georgia Institute of Technology = Georgia Tech
  - Harvard University = Harvard
  - Johns Hopkins University = JHU = Johns Hopkins
  - Lawrence Berkeley National Laboratory = LBNL = Lawrence Berkeley Laboratory
  - Lawrence Livermore National Laboratory = LLNL
  - Los Alamos National Laboratory = LANL
  - Massachusetts Institute of Technology = MIT
  - NASA = National Aeronautics and Space Administration
  - National Institute of Standards and Technology = NIST = Natl Inst Stand & Technol
  - National Cancer Institute = NCI
  - National Institutes of Health = NIH
  - New York University = NYU
  - North Carolina State University = NCSU = NC State University
  - Northeastern University = Northeastern University, Boston
  - Oak Ridge National Laboratory = ORNL
  - Pacific Northwest National Laboratory = PNNL = Pacific NW Natl Lab
  - Pennsylvania State University = Penn State
  - Princeton University
  - Mayo Clinic
  - Cleveland Clinic
  - Rutgers University = Rutgers = Rutgers State University
  - Stanford University
  - University of Pennsylvania = UPenn
  - University of Southern California = USC
  - Virginia Tech = Virginia Polytechnic Institute and State University
  - Yale University = Yale
  # Namesakes
  - University of Washington = Washington University, Seattle
  - Washington University in St. Louis = Washington University = University of Washington, St Louis
  - University of Miami = Miami University, Coral Gables
  - Miami University
  - Indiana University
  # Campuses
  - University of California, Berkeley = UC Berkeley
  - University of California, Davis = UC Davis
  - University of California, Irvine = UC Irvine = UCI
  - University of California, Los Angeles = UC Los Angeles = UCLA
  - University of California, Merced = UC Merced
  - University of California, Riverside = UC Riverside
  - University of California, San Diego = UC San Diego = UCSD = University of California, La Jolla
  - University of California, San Francisco = UC San Francisco = UCSF
  - University of California, Santa Barbara = UC Santa Barbara = UCSB
  - University of California, Santa Cruz = UC Santa Cruz = UCSC
  - University of Alabama at Birmingham = UAB
  - University of Alabama in Huntsville = University of Alabama, Huntsville
  - University of Colorado Boulder = University of Colorado, Boulder = CU Boulder
  - University of Colorado Denver = University of Colorado, Denver = University of Colorado, Aurora
  - University of Illinois Chicago = University of Illinois, Chicago = UIC
  - University of Illinois Urbana-Champaign = University of Illinois = UIUC = University of Illinois Urbana
  - University of Maryland, Baltimore County = UMBC
  - University of Maryland, Baltimore
  - University of Maryland, College Park = University of Maryland = UMD
  - University of Massachusetts Amherst = University of Massachusetts = UMass Amherst = UMass
  - University of Massachusetts Boston = University of Massachusetts, Boston = UMass Boston
  - University of Massachusetts Dartmouth = University of Massachusetts, Dartmouth = UMass Dartmouth
  - University of Massachusetts Lowell = University of Massachusetts, Lowell = UMass Lowell
  - UMass Chan Medical School = University of Massachusetts, Worcester
  - University of Michigan = University of Michigan, Ann Arbor
  - University of Michigan-Dearborn = University of Michigan, Dearborn
  - University of Minnesota = University of Minnesota, Twin Cities
  - University of Missouri-Kansas City = University of Missouri, Kansas City
  - University of Nebraska-Lincoln = University of Nebraska, Lincoln
  - University of Nebraska at Omaha
  - University of Nevada, Las Vegas = UNLV
  - University of Nevada, Reno
  - University of North Carolina at Chapel Hill = UNC Chapel Hill = UNC, Chapel Hill
  - University of North Carolina at Charlotte = UNC Charlotte = UNCC = UNC, Charlotte
  - University of North Carolina at Greensboro = UNC Greensboro
  - University of Tennessee = University of Tennessee, Knoxville
  - University of Texas at Arlington = UT Arlington
  - University of Texas at Austin = UT Austin
  - University of Texas at Dallas = UT Dallas = University of Texas, Richardson
  - University of Texas at El Paso = UTEP
  - University of Texas MD Anderson Cancer Center = MD Anderson Cancer Center = UT MD Anderson Cancer Center
  - University of Texas at San Antonio = UTSA
  - University of Wisconsin-Madison = University of Wisconsin = UW Madison
  - University of Wisconsin-Milwaukee = University of Wisconsin, Milwaukee
  - Binghamton University = State University of New York, Binghamton = SUNY, Binghamton
  - Stony Brook University = State University of New York, Stony Brook = SUNY, Stony Brook
  - University at Albany = State University of New York, Albany = SUNY, Albany
  - University at Buffalo = State University of New York, Buffalo = SUNY, Buffalo
CA:
  - University of British Columbia = UBC
  - Simon Fraser University = SFU
  - York University
  - University of Victoria = Victoria University, BC
GB:
  - City University of London = City University, London
  - Imperial College London = Imperial College = Imperial College of Science Technology and Medicine
  - King's College London = King's College, London = KCL
  - London School of Economics = LSE = London School of Economics and Political Science
  - London School of Hygiene and Tropical Medicine = LSHTM = London Sch Hyg & Trop Med
  - Newcastle University = University of Newcastle upon Tyne
  - Queen's University Belfast = Queen's University, Belfast
  - University College London = UCL = University College, London
  - University of York
AU:
  - Australian National University = ANU
  - CSIRO = Commonwealth Scientific and Industrial Research Organisation
  - Queensland University of Technology = QUT
  - RMIT University = RMIT
  - University of New South Wales = UNSW = UNSW Sydney = University of New South Wales Sydney
  - University of Newcastle
  - University of Technology Sydney = UTS
  - Victoria University
NZ:
  - Victoria University of Wellington = Victoria University, Wellington
IE:
  - Trinity College Dublin = Trinity College, Dublin = TCD
  - University College Dublin = University College, Dublin = UCD
AT:
  - TU Wien
  - Graz University of Technology
  - Johannes Kepler University Linz = Johannes Kepler University = JKU = University of Linz
  - VRVis
BE:
  - KU Leuven = Katholieke Universiteit Leuven = University of Leuven
  - UCLouvain = Université catholique de Louvain
CH:
  - CERN
  - EPFL = École Polytechnique Fédérale de Lausanne = Swiss Federal Institute of Technology, Lausanne
  - ETH Zurich = ETH = ETHZ = Swiss Federal Institute of Technology = Swiss Federal Institute of Technology, Zurich = Eidgenössische Technische Hochschule, Zürich
DE:
  - Charité = Charité Universitätsmedizin Berlin = Charite Univ Med Berlin
  - German Aerospace Center = DLR = Deutsches Zentrum für Luft- und Raumfahrt
  - German Research Center for Artificial Intelligence = DFKI
  - Goethe University Frankfurt = Goethe University = University of Frankfurt
  - Heidelberg University = Ruprecht Karls University Heidelberg
  - Karlsruhe Institute of Technology = KIT
  - LMU Munich = LMU = University of Munich = Ludwig Maximilians University Munich = Ludwig Maximilians University
  - RWTH Aachen University = RWTH = RWTH Aachen = Rhein Westfal TH Aachen = Aachen University = Aachen University of Technology
  - TU Dresden = TUD Dresden University of Technology
  - Technical University of Munich = TUM
  - University of Erlangen-Nuremberg = Friedrich Alexander University Erlangen Nürnberg = University of Erlangen = FAU
  - University of Freiburg = Albert Ludwigs University Freiburg
  - University of Kaiserslautern = TU Kaiserslautern = University of Kaiserslautern-Landau = RPTU
  - University of Magdeburg = Otto von Guericke University Magdeburg = Otto von Guericke University
  - University of Tübingen = Eberhard Karls University Tübingen
  - Zuse Institute Berlin = ZIB = Zuse Institute
DK:
  - Technical University of Denmark = DTU = Danmarks Tekniske Universitet
  - University of Copenhagen = Københavns Universitet
ES:
  - CSIC = Consejo Superior de Investigaciones Científicas = Spanish National Research Council
  - Universidad Politécnica de Madrid = Technical University of Madrid = UPM
  - Universitat Politècnica de Catalunya = Technical University of Catalonia = UPC
FR:
  - CEA
  - CNRS = Centre National de la Recherche Scientifique
  - Inria
  - Inserm
IT:
  - CNR = Consiglio Nazionale delle Ricerche = National Research Council of Italy = Italian National Research Council
  - INFN = Istituto Nazionale di Fisica Nucleare = Ist Nazl Fis Nucl
  - Sapienza University of Rome = Sapienza University = University of Rome La Sapienza
NL:
  - Delft University of Technology
  - CWI = Centrum Wiskunde & Informatica
  - Eindhoven University of Technology = TU/e
  - University of Groningen = Rijksuniversiteit Groningen
  - Vrije Universiteit Amsterdam = Vrije Universiteit = VU Amsterdam = VU University Amsterdam
NO:
  - Norwegian University of Science and Technology = NTNU = Norges teknisk-naturvitenskapelige universitet
  - SINTEF
  - University of Bergen = UiB
  - University of Oslo = UiO
SE:
  - Chalmers University of Technology = Chalmers = Chalmers University
  - Karolinska Institutet
  - KTH Royal Institute of Technology = KTH = Royal Institute of Technology
IL:
  - Technion = Technion Israel Institute of Technology = Israel Institute of Technology
SA:
  - King Abdullah University of Science and Technology = KAUST
IN:
  - Indian Institute of Science = IISc = Indian Institute of Science Bangalore
  - Indian Institute of Technology Bombay = Indian Institute of Technology, Mumbai
  - Indian Institute of Technology Delhi = Indian Institute of Technology, Delhi
  - Indian Institute of Technology Madras = Indian Institute of Technology, Chennai
CN:
  - Beihang University = Beijing University of Aeronautics and Astronautics
  - Chinese Academy of Sciences = CAS
  - Northwest University (China) = Northwest University
  - Northeastern University (China) = Northeastern University
  - National University of Defense Technology = NUDT
  - Peking University = Beijing University
  - Soochow University
  - China Medical University
  - University of Science and Technology of China = USTC
TW:
  - Academia Sinica
  - China Medical University (Taiwan) = China Medical University
  - Soochow University (Taiwan) = Soochow University
HK:
  - Chinese University of Hong Kong = CUHK
  - Hong Kong University of Science and Technology = HKUST
  - University of Hong Kong = HKU
JP:
  - RIKEN
KR:
  - KAIST = Korea Advanced Institute of Science and Technology
  - POSTECH = Pohang University of Science and Technology
SG:
  - A*STAR = ASTAR = Agency for Science Technology and Research
  - Nanyang Technological University = NTU
  - National University of Singapore = NUS
ZA:
  - North-West University
BR:
  - University of Campinas = Unicamp = Universidade Estadual de Campinas
  - University of São Paulo = USP
MX:
  - Universidad Nacional Autónoma de México = UNAM

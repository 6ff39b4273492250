"""The vocabulary of health."""

# Said of a person, these are about their health.
CLINICAL = frozenset(
    """
    acne addison's adhd aids alcoholic alcoholism allergic allergies allergy alopecia als alzheimer alzheimer's
    alzheimers amputee amputated amputation anaphylactic anaphylaxis aneurysm angina anorexia anorexic aphasia apnea
    apnoea arrhythmia arthritic asperger's aspergers asthma asthmatic astigmatism autism autistic autoimmune afib
    backache biopsy bipolar bpd bulimia bulimic bunion cancer cancerous cataract cataracts celiac chemo chickenpox
    chlamydia cholesterol coeliac colonoscopy colorblind colourblind concussion concussed constipated constipation copd
    covid crohn crohn's crohns cpap cramps cyst cysts dementia diabetes diabetic dialysis diarrhea diarrhoea disability
    dizziness dyscalculia dyslexia dyslexic dysphoria dyspraxia earache ectopic eczema emphysema endoscopy epilepsy
    epileptic epipen fibroids flu gallstones gerd glaucoma gonorrhea gonorrhoea gout haemophilia haemorrhoids hashimoto
    hashimoto's hayfever heartburn hemorrhoids hernia herniated herpes hiv hospitalised hospitalized hospice hpv hrt
    hypertension hypotension hyperthyroidism hypothyroid hypothyroidism ibd ibs immunocompromised incontinence
    indigestion infertile infertility influenza inhaler insomnia insomniac insulin ivf iud jaundice lupus lyme malaria
    malignant mammogram measles medication medications meds menopausal menopause metastatic migraine migraines
    miscarriage miscarried mononucleosis mri narcolepsy nausea nauseous nauseated neurodivergent obese obesity ocd
    overdose overdosed pacemaker palpitations palsy paralysed paraplegic parkinson's parkinsons pcos perimenopause
    physio physiotherapy pmdd pneumonia postnatal postpartum prediabetes prediabetic preeclampsia pregnancy pregnant
    prenatal prosthetic psychotic ptsd reflux rehab remission rheumatoid rosacea schizophrenia schizophrenic sciatica
    seizure seizures sepsis shingles sinus sobriety sprain sprained stent stillbirth suicidal syphilis thyroid tinnitus
    toothache tourette tourette's trimester tuberculosis tumor tumors tumour tumours ulcer ulcers uti vertigo vitiligo
    vomited vomiting wheelchair wheezing whiplash abortion agoraphobia anemic anaemic diverticular hives dislocated
    adderall advil albuterol allopurinol ambien antacids antibiotic antibiotics anticoagulants antidepressant
    antidepressants antihistamine antihistamines antipsychotics aspirin ativan buprenorphine bupropion buspirone celexa
    codeine concerta cymbalta effexor eliquis estradiol estrogen fentanyl gabapentin humira hydrocodone ibuprofen keppra
    klonopin lamictal lamotrigine levodopa levothyroxine lexapro lipitor melatonin metformin methadone methotrexate
    methylphenidate mirtazapine morphine mounjaro naltrexone naproxen oestrogen opioids oxycodone ozempic painkillers
    paracetamol prednisolone prednisone pregabalin prozac ritalin salbutamol seroquel sertraline ssri ssris statin
    statins steroids suboxone synthroid tamoxifen testosterone thyroxine topiramate tramadol trazodone truvada tylenol
    valium valproate venlafaxine ventolin viagra vyvanse warfarin wegovy wellbutrin xanax zoloft zolpidem zyrtec
    accutane isotretinoin digoxin clopidogrel furosemide finasteride spironolactone hydroxychloroquine acetaminophen
    """.split()
)

# Endings by which medicine names its conditions, procedures and drugs.
ENDINGS = tuple(
    """itis ectomy ostomy plasty algia emia osis iasis opathy plegia trophy ycardia cinoma lanoma phoma arcoma stoma
    yeloma lioma denoma otherapy cillin mycin cycline floxacin statin opril april ipril sartan olol dipine prazole
    conazole oxetine alopram azepam azolam triptan triptyline apine idone iprazole glutide patide gliptin gliflozin umab
    imab tinib avir ovir asone xaban thiazide fetamine""".split()
)
NOT_CLINICAL = frozenset(
    "academia bohemia nostalgia osmosis symbiosis metamorphosis mitosis meiosis apotheosis diagnosis prognosis hypnosis"
    " trophy april gnosis senioritis".split()
)

BODY = """ankle arm back bladder bones? bowel brain breast chest collarbone disc ears? elbow eyes? fingers? foot feet
gallbladder gut hamstring hands? head heart hips? jaw joints? kidneys? knees? legs? liver lungs? meniscus acl neck nose
prostate ribs? shoulder skin spine stomach teeth thumb toe tooth throat wrist appendix tonsils achilles"""
CARERS = """therapist psychiatrist psychologist counsell?or allergist surgeon
midwife obstetrician ob-?gyn physiotherapist
chiropractor dietitian shrink (?:onc|cardi|neur|dermat|endocrin|rheumat|gyna?ec|ur|gastroenter|nephr|pulmon)ologist"""
